/* Statement coverage: each statement that does something is reached. */
#include "criteria/finder.h"

static bool runs_code(const struct node *declaration)
{
    for (uint32_t i = 0; i < declaration->child_count; i++) {
        const struct node *declarator = declaration->children[i];
        for (uint32_t j = 0; j < declarator->child_count; j++)
            if (declarator->children[j]->role == ROLE_VALUE || declarator->children[j]->kind != NODE_CONSTANT)
                return true;
    }
    return false;
}

static bool is_user_label(const struct node *expression)
{
    expression = node_without_parentheses(expression);
    return expression->kind == NODE_CAST && expression->children[0]->kind == NODE_USER_LABEL;
}

static bool is_statement(const struct node *node)
{
    switch (node->kind) {
    case NODE_BLOCK:
    case NODE_EMPTY:
    case NODE_DECLARATOR:
    case NODE_CASE:
    case NODE_DEFAULT:
    case NODE_LABEL:
        return false;
    case NODE_DECLARATION:
        return node->role != ROLE_START && runs_code(node);
    case NODE_EXPRESSION_STATEMENT:
        return !is_user_label(node->children[0]);
    default:
        return !node_is_expression(node);
    }
}

void criterion_sc(struct finder *finder, const struct node *node)
{
    if (is_statement(node) && finder_candidate(finder, node, CAPTURE_NOTHING))
        finder_label(finder, "reached", predicate_truth(true));
}
