#include "label/syntax/tree.h"

const char *operation_spelling(enum operation operation)
{
    static const char *const spellings[OP_COUNT] = {
        [OP_NONE] = "",         [OP_ADD] = "+",          [OP_SUBTRACT] = "-",
        [OP_MULTIPLY] = "*",    [OP_DIVIDE] = "/",       [OP_REMAINDER] = "%",
        [OP_SHIFT_LEFT] = "<<", [OP_SHIFT_RIGHT] = ">>", [OP_BIT_AND] = "&",
        [OP_BIT_OR] = "|",      [OP_BIT_XOR] = "^",      [OP_LESS] = "<",
        [OP_LESS_EQUAL] = "<=", [OP_GREATER] = ">",      [OP_GREATER_EQUAL] = ">=",
        [OP_EQUAL] = "==",      [OP_NOT_EQUAL] = "!=",   [OP_AND] = "&&",
        [OP_OR] = "||",         [OP_NEGATE] = "-",       [OP_PLUS] = "+",
        [OP_COMPLEMENT] = "~",
    };
    return spellings[operation];
}

bool operation_is_comparison(enum operation operation)
{
    return operation >= OP_LESS && operation <= OP_NOT_EQUAL;
}

bool operation_is_shift(enum operation operation)
{
    return operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT;
}

bool node_is_expression(const struct node *node)
{
    return node->kind >= NODE_CONSTANT;
}

bool node_is_lvalue(const struct node *node)
{
    return node->kind == NODE_VARIABLE || node->kind == NODE_MEMBER || node->kind == NODE_ELEMENT ||
           node->kind == NODE_DEREFERENCE;
}

bool node_is_store(const struct node *node)
{
    return node->kind == NODE_ASSIGNMENT || node->kind == NODE_INCREMENT;
}

const struct node *node_result(const struct node *statements)
{
    const struct node *block = statements->children[0];
    uint32_t count = block->child_count;
    while (count > 0 && block->children[count - 1]->kind == NODE_EMPTY)
        count--;
    const struct node *last = count > 0 ? block->children[count - 1] : block;
    while (last->kind == NODE_LABEL && last->child_count > 0)
        last = last->children[last->child_count - 1];
    return last->kind == NODE_EXPRESSION_STATEMENT ? last->children[0] : NULL;
}

bool node_yields_bit_field(const struct node *node)
{
    if (node->kind == NODE_MEMBER || node->child_count == 0)
        return node->is_unaddressable;
    if (node->kind == NODE_STATEMENTS) {
        const struct node *result = node_result(node);
        return result && node_yields_bit_field(result);
    }
    bool yields_last =
        node->kind == NODE_PARENTHESES || node->kind == NODE_COMMA || node->kind == NODE_SELECTION;
    return node_is_store(node) ? node_yields_bit_field(node->children[0])
                               : yields_last && node_yields_bit_field(node->children[node->child_count - 1]);
}

bool node_is_comparison(const struct node *node)
{
    return node->kind == NODE_BINARY && operation_is_comparison(node->operation);
}

struct node *node_part(const struct node *node, enum node_role role)
{
    for (uint32_t i = 0; i < node->child_count; i++)
        if (node->children[i]->role == role)
            return node->children[i];
    return NULL;
}

const struct node *node_without_parentheses(const struct node *node)
{
    while (node->kind == NODE_PARENTHESES)
        node = node->children[0];
    return node;
}

static bool is_transparent(const struct node *node)
{
    return node->kind == NODE_PARENTHESES || node->kind == NODE_EXPECT;
}

const struct node *node_core(const struct node *node)
{
    while (is_transparent(node))
        node = node->children[0];
    return node;
}

const struct node *node_shell(const struct node *node)
{
    while (node->parent && is_transparent(node->parent))
        node = node->parent;
    return node;
}

struct variable *node_variable(const struct node *node)
{
    node = node_without_parentheses(node);
    while (node->kind == NODE_MEMBER && node->children[0]->converted.kind == TYPE_RECORD)
        node = node_without_parentheses(node->children[0]);
    return node->kind == NODE_VARIABLE ? node->variable : NULL;
}

static bool is_same_leaf(const struct node *left, const struct node *right)
{
    switch (left->kind) {
    case NODE_CONSTANT:
        return left->has_value && right->has_value && left->value == right->value;
    case NODE_VARIABLE:
        return left->variable == right->variable;
    case NODE_MEMBER:
        return string_equals(left->name, right->name);
    case NODE_CAST:
        return left->type_hash == right->type_hash;
    case NODE_ELEMENT:
    case NODE_DEREFERENCE:
    case NODE_ADDRESS:
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_NOT:
        return true;
    default:
        return false;
    }
}

bool node_equals(const struct node *left, const struct node *right)
{
    left = node_without_parentheses(left);
    right = node_without_parentheses(right);
    if (left->kind != right->kind || left->operation != right->operation ||
        left->type.kind != right->type.kind || left->child_count != right->child_count ||
        !is_same_leaf(left, right))
        return false;
    for (uint32_t i = 0; i < left->child_count; i++)
        if (!node_equals(left->children[i], right->children[i]))
            return false;
    return true;
}

bool node_is_repeatable(const struct source *source, const struct node *node)
{
    for (uint32_t i = node->span.first; i < node->span.end; i++) {
        bool is_digraph = source_token_is(source, i, "<") && source_token_is(source, i + 1, "%");
        if (source->tokens.items[i].kind == TOKEN_DIRECTIVE || source_token_is(source, i, "{") || is_digraph)
            return false;
    }
    return true;
}

static bool initialises(const struct node *declaration)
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

bool node_runs_code(const struct node *node)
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
        return node->role != ROLE_START && initialises(node);
    case NODE_EXPRESSION_STATEMENT:
        return !is_user_label(node->children[0]);
    default:
        return !node_is_expression(node);
    }
}
