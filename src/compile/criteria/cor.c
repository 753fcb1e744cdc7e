/* Conditional operator replacement: && and || give different results exactly when their two sides differ. */
#include "compile/criteria/finder.h"

static const struct predicate *sides_are(struct arena *arena, const struct decision *decision,
                                         const struct node *node, bool left)
{
    return predicate_binary(arena, decision_part_is(arena, decision, node->children[0], left), OP_AND,
                            decision_part_is(arena, decision, node->children[1], !left));
}

static bool is_known_only_if_evaluated(const struct decision *decision, const struct node *part)
{
    part = node_core(part);
    if (!decision_is_connective(part))
        return part->kind != NODE_CONSTANT &&
               predicate_is(decision_condition(decision, part)->harmless_when, false);
    return is_known_only_if_evaluated(decision, part->children[0]) &&
           (part->kind == NODE_NOT || is_known_only_if_evaluated(decision, part->children[1]));
}

static void label_operator(struct finder *finder, const struct decision *decision, const struct node *node)
{
    struct arena *arena = finder_arena(finder);
    struct label *label = finder_label(finder, node->operation == OP_AND ? "&& to ||" : "|| to &&",
                                       predicate_binary(arena, sides_are(arena, decision, node, true), OP_OR,
                                                        sides_are(arena, decision, node, false)));
    /* That the right side was evaluated tells what the left was. */
    if (label && is_known_only_if_evaluated(decision, node->children[1]))
        label->tested = decision_part_is(arena, decision, node->children[1], node->operation == OP_OR);
}

static void visit_operators(struct finder *finder, const struct node *root, const struct node *node)
{
    node = node_core(node);
    if (!decision_is_connective(node))
        return;
    visit_operators(finder, root, node->children[0]);
    if (node->kind == NODE_NOT)
        return;
    const struct site *site = finder_candidate_within(finder, root, CAPTURE_DECISION, node);
    if (site)
        label_operator(finder, site->decision, node);
    visit_operators(finder, root, node->children[1]);
}

void criterion_cor(struct finder *finder, const struct node *node)
{
    if (decision_starts_at(node))
        visit_operators(finder, node, node);
}
