#include "label/access.h"

static bool is_pointer(const struct node *node)
{
    return node->converted.kind == TYPE_POINTER;
}

static bool is_dot(const struct node *node)
{
    return node->kind == NODE_MEMBER && !is_pointer(node->children[0]);
}

const struct node *access_place(const struct node *lvalue)
{
    lvalue = node_without_parentheses(lvalue);
    return is_dot(lvalue) ? access_place(lvalue->children[0]) : lvalue;
}

const struct node *access_pointer(const struct node *place)
{
    return place->children[place->child_count == 2 && is_pointer(place->children[1])];
}

struct origin origin_of_lvalue(const struct node *lvalue)
{
    const struct node *place = access_place(lvalue);
    if (place->kind == NODE_VARIABLE)
        return (struct origin){.node = place, .is_variable = true};
    if (!node_is_lvalue(place))
        return (struct origin){0};
    const struct node *operand = access_pointer(place);
    return is_pointer(operand) ? origin_of_pointer(operand) : origin_of_lvalue(operand);
}

struct origin origin_of_pointer(const struct node *pointer)
{
    pointer = node_without_parentheses(pointer);
    if (pointer->type.kind == TYPE_ARRAY)
        return origin_of_lvalue(pointer);
    if (pointer->kind == NODE_ADDRESS)
        return origin_of_lvalue(pointer->children[0]);
    if (pointer->kind == NODE_BINARY || (pointer->kind == NODE_CAST && is_pointer(pointer->children[0])))
        return origin_of_pointer(access_pointer(pointer));
    bool is_computed = pointer->kind != NODE_CONSTANT && pointer->type.kind == TYPE_POINTER;
    return (struct origin){.node = is_computed ? pointer : NULL};
}

/* An `extern char mark[1]` or `extern int mark` is often no object, but a place that the linker names. */
bool origin_has_size(struct origin origin)
{
    if (!origin.is_variable)
        return origin.node != NULL;
    const struct node *node = origin.node;
    const struct variable *variable = node->variable;
    if (variable->has_flexible_member || node->type.kind == TYPE_OTHER)
        return false;
    if (variable->is_local)
        return true;
    bool is_complete = node->type.kind != TYPE_ARRAY || node->elements > 0;
    return is_complete && ((variable->is_defined && !variable->is_elusive) || node->elements > 1);
}

/* A variable, with members and with constant indexes that lie within their arrays. */
static bool is_fixed(const struct node *lvalue)
{
    const struct node *place = access_place(lvalue);
    if (place->kind != NODE_ELEMENT)
        return !node_is_lvalue(place) || place->kind == NODE_VARIABLE;
    const struct node *array = access_pointer(place), *index = place->children[place->children[0] == array];
    return index->kind == NODE_CONSTANT && index->has_value && index->value < array->elements &&
           is_fixed(array);
}

bool access_is_at(const struct node *node)
{
    if (!node_is_lvalue(node))
        return false;
    const struct node *shell = node_shell(node);
    bool is_stored = node_is_store(shell->parent) && shell->parent->children[0] == shell;
    return (node->is_read || is_stored) && !is_fixed(node);
}
