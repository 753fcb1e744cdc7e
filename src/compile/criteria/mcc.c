/* Multiple-condition coverage: each combination of a decision's conditions that can be observed. */
#include "compile/criteria/combination.h"

enum { MOST_COMBINED_CONDITIONS = 6 };

/* The variant has a letter for each condition: T, F, or - for one that is not evaluated. That follows from
 * the conditions before it, so the predicate need not say so. */
static void label_combination(struct finder *finder, const struct decision *decision,
                              const enum state *states)
{
    struct arena *arena = finder_arena(finder);
    char *variant = ARENA_ARRAY(arena, char, decision->conditions.count + 1);
    const struct predicate *predicate = predicate_truth(true);
    for (size_t i = 0; i < decision->conditions.count; i++) {
        variant[i] = "FT-"[states[i]];
        if (states[i] != STATE_NOT_EVALUATED)
            predicate =
                predicate_binary(arena, predicate, OP_AND, decision->conditions.items[i].is[states[i]]);
    }
    struct label *label = finder_label(finder, variant, predicate);
    if (label)
        label->states = states;
}

void criterion_mcc(struct finder *finder, const struct node *node)
{
    const struct site *site =
        decision_starts_at(node) ? finder_candidate(finder, node, CAPTURE_DECISION) : NULL;
    if (!site)
        return;
    if (site->decision->conditions.count > MOST_COMBINED_CONDITIONS) {
        finder_note_capped(finder);
        combinations_label_singly(finder, site->decision);
        return;
    }
    combination_list combinations = combinations_of(finder_arena(finder), site->decision, true);
    LIST_EACH (combination, combinations) {
        if (combination->has_skipped && !site->decision->looks_ahead)
            finder_drop_label(finder);
        else
            label_combination(finder, site->decision, combination->states);
    }
}
