/* Condition coverage: each condition is true, and is false. */
#include "compile/criteria/finder.h"

static void visit_conditions(struct finder *finder, const struct node *root, const struct node *node)
{
    node = node_core(node);
    if (decision_is_connective(node)) {
        for (uint32_t i = 0; i < node->child_count; i++)
            visit_conditions(finder, root, node->children[i]);
        return;
    }
    const struct site *site =
        node->kind == NODE_CONSTANT ? NULL : finder_candidate_within(finder, root, CAPTURE_DECISION, node);
    if (!site)
        return;
    const struct condition *condition = decision_condition(site->decision, node);
    finder_label(finder, "true", condition->is[true]);
    finder_label(finder, "false", condition->is[false]);
}

void criterion_cc(struct finder *finder, const struct node *node)
{
    if (decision_starts_at(node))
        visit_conditions(finder, node, node);
}
