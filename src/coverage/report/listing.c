#include "coverage/report/listing.h"

#include "base/table.h"
#include "coverage/advice/values.h"

#include <inttypes.h>

void listing_print_text(const struct coverage *coverage, FILE *stream)
{
    LIST_EACH (label, coverage->labels) {
        print_plain(label->site->file, stream);
        fprintf(stream, ":%" PRId64 ": %s ", label->site->line, label->id);
        if (coverage->program || label->reason)
            fprintf(stream, "%-10s ", status_name(coverage_status(coverage, label)));
        fprintf(stream, "%-3s [%s] ", label->criterion, label->variant);
        bool is_constant = string_equals(label->predicate, "1");
        fputs(is_constant ? "always, at " : "", stream);
        print_plain(!is_constant                 ? label->predicate
                    : label->site->expression[0] ? label->site->expression
                                                 : label->site->function,
                    stream);
        fputs(label->reason ? "  // " : "", stream);
        print_plain(label->reason ? label->reason : "", stream);
        fputc('\n', stream);
    }
}

json_t *listing_closest(struct arena *arena, const struct coverage *coverage,
                        const struct closest_row *closest)
{
    json_t *values = json_array(), *texts = json_array();
    operand_list operands = values_operands(arena, closest);
    LIST_EACH (operand, operands) {
        json_array_append_new(values, values_json(arena, operand, operand->value));
        json_array_append_new(texts, json_of_text(operand->text));
    }
    return json_pack(
        "{so so so so so sI}", "distance",
        closest->distance <= INT64_MAX ? json_integer((json_int_t)closest->distance)
                                       : json_real((double)closest->distance),
        "values", values, "operands", texts, "text", json_of_text(values_at_closest(arena, closest)), "input",
        json_of_text(coverage_closest_path(coverage, closest)), "tried_ms", (json_int_t)closest->tried_ms);
}

json_t *listing_label(struct arena *arena, const struct coverage *coverage, const struct label_row *label)
{
    const char *const fields[][2] = {
        {"id", label->id},
        {"criterion", label->criterion},
        {"variant", label->variant},
        {"file", label->site->file},
        {"function", label->site->function},
        {"expression", label->site->expression},
        {"predicate", label->predicate},
        {"status", status_name(coverage_status(coverage, label))},
        {"reason", label->reason},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(fields) && fields[i][1]; i++)
        json_object_set_new(object, fields[i][0], json_of_text(fields[i][1]));
    json_object_set_new(object, "line", json_integer(label->site->line));
    if (coverage->program) {
        json_object_set_new(object, "covering_inputs", json_integer(label->covering_inputs));
        json_object_set_new(object, "reaching_inputs", json_integer(label->site->reaching_inputs));
        json_object_set_new(object, "site_runs", json_integer(label->site->runs));
    }
    const struct input_row *first = coverage_first_input(coverage, label);
    if (first)
        json_object_set_new(object, "first_input", json_of_text(first->path));
    if (first && first->found_ms != FOUND_UNKNOWN)
        json_object_set_new(object, "found_ms", json_integer(first->found_ms));
    if (label->closest)
        json_object_set_new(object, "closest", listing_closest(arena, coverage, label->closest));
    return object;
}

static json_t *make_element(const void *context, size_t index)
{
    const struct coverage *coverage = context;
    struct arena *scratch = arena_new();
    json_t *object = listing_label(scratch, coverage, &coverage->labels.items[index]);
    arena_free(scratch);
    return object;
}

struct json_long_array listing_array(const char *key, const struct coverage *coverage)
{
    return (struct json_long_array){key, coverage->labels.count, make_element, coverage};
}

void listing_print_json(const struct coverage *coverage, json_t *members, FILE *stream)
{
    json_t *object = json_pack("{si}", "format", LISTING_FORMAT);
    json_object_update_new(object, members);
    struct json_long_array labels = listing_array("labels", coverage);
    json_print_long(object, &labels, 1, stream);
}
