/* Absolute value insertion: a value read from a signed or floating variable, member or element is negative.
 */
#include "compile/criteria/finder.h"

/* As in `(void)unused;`, where the compiler reads nothing. */
static bool is_discarded(const struct node *node)
{
    while (node->parent->kind == NODE_PARENTHESES)
        node = node->parent;
    const struct node *parent = node->parent;
    if (parent->kind == NODE_EXPRESSION_STATEMENT) {
        const struct node *block = parent->parent;
        while (block->kind == NODE_LABEL)
            block = block->parent;
        return !block->parent || block->parent->kind != NODE_STATEMENTS || node_result(block->parent) != node;
    }
    return (parent->kind == NODE_CAST && parent->type.kind == TYPE_OTHER) ||
           (parent->kind == NODE_COMMA && parent->children[0] == node);
}

void criterion_abs(struct finder *finder, const struct node *node)
{
    if (!node->is_read || !(node->type.is_signed || type_is_floating(node->type)) || is_discarded(node))
        return;
    const struct site *site = finder_candidate(finder, node, CAPTURE_VALUE);
    if (!site)
        return;
    struct arena *arena = finder_arena(finder);
    const struct predicate *value = site_operand(arena, site, 0);
    finder_label(finder, "negative",
                 predicate_binary(arena, value, OP_LESS, predicate_constant(arena, value->type, 0)));
}
