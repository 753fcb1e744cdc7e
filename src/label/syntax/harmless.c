#include "label/syntax/harmless.h"

#include "label/syntax/range.h"

/* Even comparing or converting a floating value can raise a flag. */
static bool is_exact(struct type type)
{
    return type_is_integer(type) || type.kind == TYPE_POINTER;
}

static bool is_variable_safe(const struct node *use)
{
    const struct variable *variable = use->variable;
    if (variable->is_local)
        return variable->is_parameter || use->is_initialised;
    return variable->is_defined && !variable->is_elusive;
}

/* Whether the lvalue surely lies within a variable that may be read. */
static bool is_place_safe(struct arena *arena, const struct node *place, read_list *needs)
{
    place = node_without_parentheses(place);
    if (place->kind == NODE_VARIABLE)
        return is_variable_safe(place);
    if (place->kind == NODE_MEMBER && place->children[0]->converted.kind == TYPE_RECORD)
        return is_place_safe(arena, place->children[0], needs);
    if (place->kind != NODE_ELEMENT)
        return false;
    const struct node *array = place->children[0], *index = place->children[1];
    return range_is_below(index, array->elements) && is_place_safe(arena, array, needs) &&
           harmless_if(arena, index, needs);
}

static bool is_read_harmless(struct arena *arena, const struct node *read, read_list *needs)
{
    /* A _Bool in memory may hold neither 0 nor 1, and then loading it is undefined. */
    if (read->type.kind == TYPE_BOOL &&
        !(read->kind == NODE_VARIABLE && read->variable->is_local && !read->variable->is_escaped))
        return false;
    read_list inner = {0};
    if (!is_place_safe(arena, read, &inner) || inner.count > 0)
        LIST_PUSH(arena, *needs, read);
    return true;
}

static bool is_named(const struct node *node)
{
    node = node_without_parentheses(node);
    return node->kind == NODE_FUNCTION ||
           (node->kind == NODE_VARIABLE && (node->variable->is_local || !node->variable->is_elusive));
}

bool harmless_if(struct arena *arena, const struct node *node, read_list *needs)
{
    if (node->effects & EFFECTS_OF_ACTING)
        return false;
    if (node->kind == NODE_CONSTANT)
        return is_exact(node->converted) && !node->is_unsettled;
    /* The address of an array or a function. */
    if (!node_without_parentheses(node)->is_read && is_named(node))
        return node->type.kind == TYPE_ARRAY || node_without_parentheses(node)->kind == NODE_FUNCTION;
    if (!is_exact(node->type) || !is_exact(node->converted) || node->is_type_uncertain)
        return false;
    if (node->is_read)
        return is_read_harmless(arena, node, needs);
    switch (node->kind) {
    case NODE_ADDRESS:
        return is_named(node->children[0]);
    case NODE_UNARY:
    case NODE_BINARY:
        /* Pointer arithmetic can leave the object. */
        if (!node_is_comparison(node) &&
            (node->type.kind == TYPE_POINTER || node->children[0]->converted.kind == TYPE_POINTER ||
             !range_is_always_defined(node)))
            return false;
        break;
    case NODE_PARENTHESES:
    case NODE_EXPECT:
    case NODE_CAST:
    case NODE_NOT:
    case NODE_LOGICAL:
    case NODE_COMMA:
    case NODE_CHOICE:
    case NODE_SELECTION:
        break;
    default:
        return false;
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        if (!harmless_if(arena, node->children[i], needs))
            return false;
    return node->child_count > 0;
}

/* How many of the node's first children are evaluated whenever it is. */
static uint32_t sure_children(const struct node *node)
{
    if (node->kind == NODE_LOGICAL || node->kind == NODE_CHOICE)
        return 1;
    if (node->kind == NODE_STATEMENTS ||
        (node->child_count > 0 && node->children[0]->skip_reason != SKIP_NONE))
        return 0;
    return node->child_count;
}

bool harmless_surely_reads(const struct node *expression, const struct node *lvalue)
{
    if (expression->is_read && node_equals(expression, lvalue))
        return true;
    for (uint32_t i = 0; i < sure_children(expression); i++)
        if (harmless_surely_reads(expression->children[i], lvalue))
            return true;
    return false;
}

bool harmless_surely_assigns(const struct node *expression, const struct node *lvalue)
{
    const struct variable *variable = node_variable(lvalue);
    if (!variable || !variable->is_local)
        return false;
    if (expression->kind == NODE_ASSIGNMENT) {
        const struct node *target = node_without_parentheses(expression->children[0]);
        if (target->kind == NODE_VARIABLE && target->variable == variable)
            return true;
    }
    for (uint32_t i = 0; i < sure_children(expression); i++)
        if (harmless_surely_assigns(expression->children[i], lvalue))
            return true;
    return false;
}
