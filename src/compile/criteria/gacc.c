/* General active clause coverage: each condition is true, and is false, while the others leave the outcome to
 * it. */
#include "compile/criteria/finder.h"

/* That a skipped part has this value. A condition in it that may be not evaluated is taken to go along. */
static const struct predicate *skipped_part_is(struct arena *arena, const struct decision *decision,
                                               const struct node *part, bool value)
{
    part = node_core(part);
    if (!decision_is_connective(part))
        return part->kind == NODE_CONSTANT || decision_condition(decision, part)->is_always_known
                   ? decision_part_is(arena, decision, part, value)
                   : predicate_truth(true);
    if (part->kind == NODE_NOT)
        return skipped_part_is(arena, decision, part->children[0], !value);
    return predicate_binary(arena, skipped_part_is(arena, decision, part->children[0], value),
                            (part->operation == OP_AND) == value ? OP_AND : OP_OR,
                            skipped_part_is(arena, decision, part->children[1], value));
}

/* Above the condition, the other side of each && is true, and that of each || is false. */
static void label_condition(struct finder *finder, const struct decision *decision, size_t index, bool value)
{
    struct arena *arena = finder_arena(finder);
    const struct condition *condition = &decision->conditions.items[index];
    const struct predicate *predicate = condition->is[value];
    bool outcome = value, needs_skipped = false;
    for (const struct node *node = condition->node; node != decision->root; node = node->parent) {
        const struct node *parent = node->parent;
        outcome ^= parent->kind == NODE_NOT;
        if (parent->kind != NODE_LOGICAL)
            continue;
        bool neutral = parent->operation == OP_AND;
        if (parent->children[1] == node) {
            predicate = predicate_binary(
                arena, decision_part_is(arena, decision, parent->children[0], neutral), OP_AND, predicate);
            continue;
        }
        const struct predicate *right = (outcome == neutral ? decision_part_is : skipped_part_is)(
            arena, decision, parent->children[1], neutral);
        needs_skipped |= outcome != neutral && right->kind != PREDICATE_CONSTANT;
        predicate = predicate_binary(arena, predicate, OP_AND, right);
    }
    if (needs_skipped && !decision->looks_ahead)
        finder_drop_label(finder);
    else
        finder_label(finder, string_format(arena, "%zu%c", index + 1, "FT"[value]), predicate);
}

void criterion_gacc(struct finder *finder, const struct node *node)
{
    const struct site *site =
        decision_starts_at(node) ? finder_candidate(finder, node, CAPTURE_DECISION) : NULL;
    for (size_t i = 0; site && i < site->decision->conditions.count; i++) {
        label_condition(finder, site->decision, i, true);
        label_condition(finder, site->decision, i, false);
    }
}
