/* Conditions in pairs: each combination of two of a decision's conditions that can be observed. */
#include "compile/criteria/combination.h"

static bool occurs(combination_list combinations, size_t first, bool one, size_t second, bool other)
{
    LIST_EACH (combination, combinations)
        if (combination->states[first] == (one ? STATE_TRUE : STATE_FALSE) &&
            combination->states[second] == (other ? STATE_TRUE : STATE_FALSE))
            return true;
    return false;
}

static void label_pairs(struct finder *finder, const struct decision *decision)
{
    struct arena *arena = finder_arena(finder), *scratch = arena_new();
    const struct condition *conditions = decision->conditions.items;
    combination_list wanted = combinations_of(scratch, decision, true),
                     allowed = decision->looks_ahead ? wanted : combinations_of(scratch, decision, false);
    for (size_t first = 0; first < decision->conditions.count; first++) {
        for (size_t second = first + 1; second < decision->conditions.count; second++) {
            for (int values = 3; values >= 0; values--) {
                bool one = values / 2, other = values % 2;
                if (occurs(allowed, first, one, second, other))
                    finder_label(
                        finder,
                        string_format(arena, "%zu%c %zu%c", first + 1, "FT"[one], second + 1, "FT"[other]),
                        predicate_binary(arena, conditions[first].is[one], OP_AND,
                                         conditions[second].is[other]));
                else if (occurs(wanted, first, one, second, other))
                    finder_drop_label(finder);
            }
        }
    }
    arena_free(scratch);
}

void criterion_ncc(struct finder *finder, const struct node *node)
{
    const struct site *site =
        decision_starts_at(node) ? finder_candidate(finder, node, CAPTURE_DECISION) : NULL;
    if (!site)
        return;
    size_t count = site->decision->conditions.count;
    if (count > COMBINATION_MOST_CONDITIONS)
        finder_note_capped(finder);
    if (count == 1 || count > COMBINATION_MOST_CONDITIONS)
        combinations_label_singly(finder, site->decision);
    else
        label_pairs(finder, site->decision);
}
