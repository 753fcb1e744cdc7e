#include "criteria/obstacle.h"

static enum skip obstacle_to_decision(const struct site *site)
{
    if (site->node->type.kind == TYPE_VECTOR)
        return SKIP_TYPE;
    /* This value is held in a statement expression. */
    if (site_yields_tested_value(site->node) && (site->node->effects & EFFECT_TEMPORARY))
        return SKIP_CONSTRUCT;
    return site->decision->obstacle;
}

static enum skip obstacle_to_assignment(const struct node *node, const struct source *source,
                                        const struct dialect *dialect)
{
    const struct node *target = node_without_parentheses(node->children[0]);
    if (target->is_volatile || !type_is_integer(target->type))
        return SKIP_STORE;
    /* Through a pointer, the store would escape the sanitizer's checks of the index and the alignment. */
    bool can_point = !target->is_unaddressable && !dialect->checks_accesses;
    return site_can_repeat_target(source, node) || can_point ? SKIP_NONE : SKIP_STORE;
}

static enum skip obstacle_to_operands(const struct node *node, const struct source *source,
                                      const struct dialect *dialect)
{
    for (uint32_t i = 0; i < node->child_count; i++) {
        struct type type = site_operand_type(node, CAPTURE_OPERANDS, i);
        if (!type_is_spellable(type) || node->children[i]->is_type_uncertain ||
            (type_is_floating(type) && dialect->has_excess_precision))
            return SKIP_TYPE;
        if (node->children[i]->kind == NODE_CONSTANT && node->children[i]->is_unsettled)
            return SKIP_CONSTANT;
    }
    if (node->has_order_conflict)
        return SKIP_ORDER;
    return node->kind == NODE_ASSIGNMENT ? obstacle_to_assignment(node, source, dialect) : SKIP_NONE;
}

enum skip obstacle_at(const struct site *site, const struct source *source, const struct dialect *dialect)
{
    const struct node *node = site->node;
    if (site->capture == CAPTURE_NOTHING)
        return node->is_pinned ? SKIP_OPENMP : SKIP_NONE;
    if (node->effects & EFFECT_RETURNS_TWICE)
        return SKIP_RETURNS_TWICE;
    if (node->is_order_fragile)
        return SKIP_ORDER;
    if (site->capture == CAPTURE_DECISION)
        return obstacle_to_decision(site);
    if (site->capture == CAPTURE_OPERANDS)
        return obstacle_to_operands(node, source, dialect);
    return type_is_spellable(node->type) && !node->is_type_uncertain ? SKIP_NONE : SKIP_TYPE;
}

static bool has_arithmetic(const struct predicate *predicate)
{
    if (!predicate || (predicate->kind != PREDICATE_OPERATION && predicate->kind != PREDICATE_CONVERSION))
        return false;
    bool is_test = operation_is_comparison(predicate->operation) || predicate->operation == OP_AND ||
                   predicate->operation == OP_OR;
    return !is_test || has_arithmetic(predicate->left) || has_arithmetic(predicate->right);
}

/* Whether the program branches on all that the site captures. A comparison with a constant may be decided by
 * a few bits, and MemorySanitizer then lets the others be undefined. */
static bool is_branched_on(const struct site *site)
{
    const struct node *node = site->node;
    if (site->capture == CAPTURE_DECISION)
        return decision_is_branched_on(node);
    return site->capture == CAPTURE_OPERANDS && node_is_comparison(node) && decision_is_branched_on(node) &&
           node->children[0]->kind != NODE_CONSTANT && node->children[1]->kind != NODE_CONSTANT;
}

bool obstacle_forbids_label(const struct site *site, const struct predicate *predicate,
                            const struct dialect *dialect)
{
    if (predicate->kind == PREDICATE_CONSTANT)
        return false;
    return (dialect->checks_memory && !is_branched_on(site)) ||
           (dialect->checks_defined_code && site->capture == CAPTURE_OPERANDS && has_arithmetic(predicate));
}
