#include "coverage/report/advice_words.h"

#include "base/table.h"

#include <inttypes.h>

enum { MOST_CULPRITS = 3, MOST_NAMES = 4 };

static const char *counted(struct arena *arena, size_t count, const char *noun)
{
    return string_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *words_for_size(struct arena *arena, size_t lines, size_t functions)
{
    return functions > 0 ? string_format(arena, "%s and %s", counted(arena, lines, "line"),
                                         counted(arena, functions, "function"))
                         : counted(arena, lines, "line");
}

static const char *with_rest(struct text *text, size_t count)
{
    if (count > MOST_NAMES)
        text_add_format(text, " and %zu more", count - MOST_NAMES);
    return text_string(text);
}

static void add_fact(struct arena *arena, fact_list *facts, const char *name, const char *words, bool is_code)
{
    if (words && words[0])
        LIST_PUSH(arena, *facts, (struct blocker_fact){name, words, is_code});
}

static const char *words_for_effort(struct arena *arena, const struct blocker *blocker)
{
    struct text text = {.arena = arena};
    if (advice_reaching_inputs(blocker) > 0)
        text_add_format(&text, "by %s", counted(arena, (size_t)advice_reaching_inputs(blocker), "input"));
    if (advice_tried_ms(blocker) > 0)
        text_add_format(&text, "%sthe search has aimed at it for %s", text.length > 0 ? "; " : "",
                        table_duration(arena, advice_tried_ms(blocker)));
    return text_string(&text);
}

fact_list words_for_blocker(struct arena *arena, const struct blocker *blocker)
{
    fact_list facts = {0};
    struct graph_choice first = blocker->choices.items[0];
    if (blocker->culprits.count == 0)
        add_fact(arena, &facts, "needs",
                 string_format(arena, first.outcome ? "%s" : "!(%s)", first.decision->text), true);
    for (size_t i = 0; i < blocker->culprits.count && i < MOST_CULPRITS; i++) {
        const struct culprit *culprit = &blocker->culprits.items[i];
        const struct closest_row *closest = culprit->label ? culprit->label->closest : NULL;
        add_fact(arena, &facts, i == 0 ? "needs" : "never", culprit_words(arena, culprit), true);
        add_fact(arena, &facts, "seen",
                 closest && closest->operands[0] != 't' ? values_seen(arena, closest) : NULL, false);
    }
    add_fact(arena, &facts, "tried", words_for_effort(arena, blocker), false);
    add_fact(arena, &facts, "cure", blocker->cure.words, false);
    struct text behind = {.arena = arena}, places = {.arena = arena};
    for (size_t i = 0; i < blocker->functions.count && i < MOST_NAMES; i++)
        text_add_format(&behind, "%s%s", i > 0 ? ", " : "", blocker->functions.items[i]->name);
    add_fact(arena, &facts, "opens", with_rest(&behind, blocker->functions.count), false);
    for (size_t i = 1; i < blocker->choices.count && i <= MOST_NAMES; i++)
        text_add_format(&places, "%s%s:%" PRId64, i > 1 ? ", " : "",
                        blocker->choices.items[i].decision->place.file,
                        blocker->choices.items[i].decision->place.line);
    add_fact(arena, &facts, "also", with_rest(&places, blocker->choices.count - 1), false);
    return facts;
}

const char *words_for_unreachable(struct arena *arena, const struct unreachable *unreachable)
{
    const struct function_row *by = unreachable->named_by;
    if (!by)
        return "nothing that the inputs can reach calls it";
    return string_format(arena,
                         by->unlabelled ? "%s, which has no labels, names it"
                                        : "%s names it, but no input has led to a call",
                         by->name ? by->name : by->symbol);
}

const char *words_for_distance(struct arena *arena, const struct label_row *label)
{
    enum { LARGEST_SHOWN = 99999999, BYTE_DISTANCE = 256 };
    uint64_t distance = label->closest->distance;
    if (miss_is_exact_fit(label))
        return "exact fit";
    if (closest_has_bytes(label->closest->operands))
        return string_format(arena, "%s off", counted(arena, distance / BYTE_DISTANCE + 1, "byte"));
    return distance > LARGEST_SHOWN ? "far away" : string_format(arena, "%" PRIu64 " away", distance);
}

const char *words_for_gaps(struct arena *arena, const struct gaps *gaps)
{
    size_t functions = 0;
    LIST_EACH (gap, gaps->unlabelled)
        functions += gap->function != NULL;
    size_t files = gaps->unlabelled.count - functions;
    return string_format(arena, "%s%s%s", files > 0 ? counted(arena, files, "file") : "",
                         files > 0 && functions > 0 ? " and " : "",
                         functions > 0 ? counted(arena, functions, "function") : "");
}
