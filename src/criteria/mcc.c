/* Multiple-condition coverage: each combination of a decision's conditions that can be observed. */
#include "criteria/finder.h"

enum { MOST_COMBINED_CONDITIONS = 6 };

struct combination {
    const struct decision *decision;
    enum state states[MOST_COMBINED_CONDITIONS];
};

/* The variant has a letter for each condition: T, F, or - for one that is not evaluated. */
static const char *variant_of(struct arena *arena, const struct combination *combination)
{
    size_t count = combination->decision->conditions.count;
    char *variant = ARENA_ARRAY(arena, char, count + 1);
    for (size_t i = 0; i < count; i++)
        variant[i] = "FT-"[combination->states[i]];
    return variant;
}

static void label_combination(struct finder *finder, const struct combination *combination,
                              const struct predicate *predicate)
{
    struct label *label = finder_label(finder, variant_of(finder_arena(finder), combination), predicate);
    struct combination *kept = ARENA_NEW(finder_arena(finder), struct combination);
    *kept = *combination;
    if (label)
        label->states = kept->states;
}

/* That a condition is not evaluated follows from those before it, so the predicate need not say so. */
static void combine(struct finder *finder, struct combination *combination, size_t index,
                    const struct predicate *so_far, bool has_skipped)
{
    struct arena *arena = finder_arena(finder);
    const struct decision *decision = combination->decision;
    if (index == decision->conditions.count) {
        if (has_skipped && !decision->looks_ahead)
            finder_drop_label(finder);
        else
            label_combination(finder, combination, so_far);
        return;
    }
    const struct condition *condition = &decision->conditions.items[index];
    bool is_skipped = !decision_evaluates(decision, index, combination->states);
    if (is_skipped && !predicate_holds(condition->harmless_when, combination->states)) {
        combination->states[index] = STATE_NOT_EVALUATED;
        combine(finder, combination, index + 1, so_far, has_skipped);
        return;
    }
    for (int value = 1; value >= 0; value--) {
        combination->states[index] = value ? STATE_TRUE : STATE_FALSE;
        combine(finder, combination, index + 1, predicate_binary(arena, so_far, OP_AND, condition->is[value]),
                has_skipped || is_skipped);
    }
}

static void label_each_condition(struct finder *finder, const struct decision *decision)
{
    for (size_t i = 0; i < decision->conditions.count; i++)
        for (int value = 1; value >= 0; value--)
            finder_label(
                finder,
                string_format(finder_arena(finder), "condition %zu %s", i + 1, value ? "true" : "false"),
                decision->conditions.items[i].is[value]);
}

void criterion_mcc(struct finder *finder, const struct node *node)
{
    const struct site *site =
        decision_starts_at(node) ? finder_candidate(finder, node, CAPTURE_DECISION) : NULL;
    if (!site)
        return;
    if (site->decision->conditions.count > MOST_COMBINED_CONDITIONS) {
        finder_note_capped(finder);
        label_each_condition(finder, site->decision);
    } else {
        combine(finder, &(struct combination){.decision = site->decision}, 0, predicate_truth(true), false);
    }
}
