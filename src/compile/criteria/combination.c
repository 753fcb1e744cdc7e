#include "compile/criteria/combination.h"

struct search {
    struct arena *arena;
    const struct decision *decision;
    bool looks_ahead;
    combination_list found;
};

static void combine(struct search *search, struct combination combination, size_t index)
{
    const struct decision *decision = search->decision;
    if (index == decision->conditions.count) {
        LIST_PUSH(search->arena, search->found, combination);
        return;
    }
    bool is_skipped = !decision_evaluates(decision, index, combination.states);
    if (is_skipped &&
        !(search->looks_ahead &&
          predicate_holds(decision->conditions.items[index].harmless_when, combination.states))) {
        combination.states[index] = STATE_NOT_EVALUATED;
        combine(search, combination, index + 1);
        return;
    }
    combination.has_skipped |= is_skipped;
    for (int value = 1; value >= 0; value--) {
        combination.states[index] = value ? STATE_TRUE : STATE_FALSE;
        combine(search, combination, index + 1);
    }
}

combination_list combinations_of(struct arena *arena, const struct decision *decision, bool looks_ahead)
{
    struct search search = {.arena = arena, .decision = decision, .looks_ahead = looks_ahead};
    combine(&search, (struct combination){0}, 0);
    return search.found;
}

void combinations_label_singly(struct finder *finder, const struct decision *decision)
{
    for (size_t i = 0; i < decision->conditions.count; i++)
        for (int value = 1; value >= 0; value--)
            finder_label(
                finder,
                string_format(finder_arena(finder), "condition %zu %s", i + 1, value ? "true" : "false"),
                decision->conditions.items[i].is[value]);
}
