#include "coverage/report/advice_json.h"

#include "coverage/report/listing.h"
#include "coverage/report/summary.h"

static json_t *describe_choice(struct graph_choice choice)
{
    const struct graph_decision *decision = choice.decision;
    return json_pack("{so sI so so sb}", "file", json_of_text(decision->place.file), "line",
                     (json_int_t)decision->place.line, "function",
                     json_of_text(decision->function->row->name), "expression", json_of_text(decision->text),
                     "never", choice.outcome);
}

static json_t *describe_seen(struct arena *arena, const struct closest_row *closest)
{
    json_t *seen = json_array();
    operand_list operands = values_operands(arena, closest);
    LIST_EACH (operand, operands)
        if (!operand->is_fixed)
            json_array_append_new(
                seen,
                json_pack("{so so so* so*}", "operand", json_of_text(operand->text), "closest",
                          values_json(arena, operand, operand->value), "least",
                          operand->has_range ? values_json(arena, operand, operand->least) : NULL, "greatest",
                          operand->has_range ? values_json(arena, operand, operand->greatest) : NULL));
    return seen;
}

static json_t *describe_culprit(struct arena *arena, const struct coverage *coverage,
                                const struct culprit *culprit)
{
    const struct label_row *label = culprit->label;
    struct operand value;
    json_t *needed =
        culprit_comparison(culprit) && cure_needed_value(arena, culprit, &value)
            ? json_pack("{ss so}", "operator", value.kind == 'b' ? "==" : culprit_comparison(culprit),
                        "value", values_json(arena, &value, value.value))
            : json_null();
    return json_pack("{so so so so so}", "predicate", json_of_text(culprit_words(arena, culprit)), "label",
                     json_of_text(label ? label->id : NULL), "seen",
                     describe_seen(arena, label ? label->closest : NULL), "needed", needed, "closest",
                     label && label->closest ? listing_closest(arena, coverage, label->closest)
                                             : json_null());
}

static json_t *describe_cure(struct arena *arena, const struct cure *cure)
{
    if (cure->kind == CURE_NONE)
        return json_null();
    json_t *tokens = json_array();
    LIST_EACH (token, cure->tokens)
        json_array_append_new(tokens, values_json(arena, &(struct operand){.kind = 'b', .bytes = *token}, 0));
    return json_pack("{ss so so}", "kind", cure_name(cure->kind), "text", json_of_text(cure->words), "tokens",
                     tokens);
}

static json_t *describe_blocker(struct arena *arena, const struct coverage *coverage,
                                const struct blocker *blocker)
{
    json_t *entry = describe_choice(blocker->choices.items[0]), *others = json_array(),
           *conditions = json_array(), *functions = json_array();
    for (size_t i = 1; i < blocker->choices.count; i++)
        json_array_append_new(others, describe_choice(blocker->choices.items[i]));
    LIST_EACH (culprit, blocker->culprits)
        json_array_append_new(conditions, describe_culprit(arena, coverage, culprit));
    LIST_EACH (function, blocker->functions)
        json_array_append_new(functions, json_of_text((*function)->name));
    json_object_update_new(entry, json_pack("{sI so so sI sI so so}", "lines", (json_int_t)blocker->lines,
                                            "functions", functions, "conditions", conditions,
                                            "reaching_inputs", (json_int_t)advice_reaching_inputs(blocker),
                                            "tried_ms", (json_int_t)advice_tried_ms(blocker), "cure",
                                            describe_cure(arena, &blocker->cure), "also", others));
    return entry;
}

static json_t *describe_unreachable(const struct unreachable *entry)
{
    const struct function_row *function = entry->function;
    return json_pack("{so so sI sI so}", "function", json_of_text(function->name), "file",
                     json_of_text(function->file), "line", (json_int_t)function->line, "lines",
                     (json_int_t)entry->lines, "named_by",
                     json_of_text(entry->named_by ? entry->named_by->name : NULL));
}

static json_t *describe_tally(const struct tally_of_lines *tally)
{
    return json_pack("{s{sI sI} s{sI sI}}", "lines", "total", (json_int_t)tally->lines, "reached",
                     (json_int_t)tally->reached_lines, "functions", "total", (json_int_t)tally->functions,
                     "reached", (json_int_t)tally->entered_functions);
}

static json_t *describe_files(const struct program_lines *lines)
{
    json_t *files = json_array();
    LIST_EACH (file, lines->files) {
        json_t *entry = json_pack("{so}", "file", json_of_text((*file)->name));
        json_object_update_new(entry, describe_tally(&(*file)->tally));
        json_array_append_new(files, entry);
    }
    return files;
}

static json_t *describe_gaps(const struct gaps *gaps)
{
    json_t *unlabelled = json_array(), *skipped = json_object();
    LIST_EACH (gap, gaps->unlabelled)
        json_array_append_new(unlabelled,
                              json_pack("{so so so ss so}", "file", json_of_text(gap->file), "function",
                                        json_of_text(gap->function), "line",
                                        gap->function ? json_integer(gap->line) : json_null(), "reason",
                                        gap->reason, "text", json_of_text(gap->meaning)));
    LIST_EACH (places, gaps->skipped)
        json_object_set_new(skipped, places->reason, json_integer((json_int_t)places->count));
    return json_pack("{so so so so}", "unlabelled", unlabelled, "skipped", skipped, "allow_unmatched",
                     json_of_texts(gaps->unmatched), "unmeasured", json_of_texts(gaps->unmeasured));
}

json_t *advice_json(struct arena *arena, const struct advice *advice)
{
    const struct coverage *coverage = advice->coverage;
    json_t *report = json_pack("{sI so}", "inputs", (json_int_t)coverage->inputs.count, "criteria",
                               summary_json(arena, coverage));
    json_t *blockers = json_array(), *unreachable = json_array(), *indirect = json_array(),
           *misses = json_array();
    LIST_EACH (blocker, advice->blockers.list)
        json_array_append_new(blockers, describe_blocker(arena, coverage, *blocker));
    LIST_EACH (entry, advice->blockers.unreachables)
        json_array_append_new(unreachable, describe_unreachable(entry));
    LIST_EACH (entry, advice->blockers.indirect)
        json_array_append_new(indirect, describe_unreachable(entry));
    for (size_t i = 0; i < advice->misses.count && i < LISTING_MOST_MISSES; i++)
        json_array_append_new(misses, listing_label(arena, coverage, advice->misses.items[i]));
    json_object_update_new(report, json_pack("{so so so so so}", "blockers", blockers, "indirect", indirect,
                                             "unreachable", unreachable, "near_misses", misses, "files",
                                             describe_files(&advice->lines)));
    json_object_update_new(report, describe_tally(&advice->lines.tally));
    json_object_update_new(report, describe_gaps(&advice->gaps));
    return report;
}
