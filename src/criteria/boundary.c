/* Boundaries: the integers of a comparison are equal or one apart, and a value that feeds a size or an index
 * is zero or at a limit of its type. */
#include "criteria/aims.h"
#include "criteria/arithmetic.h"

/* That `left` is `right` plus 1 or -1, without wrapping. */
static const struct predicate *is_beside(struct arena *arena, const struct predicate *left,
                                         const struct predicate *right, int distance)
{
    if (right->kind == PREDICATE_CONSTANT)
        return predicate_equals(arena, left, predicate_value(right) + distance);
    if (left->kind == PREDICATE_CONSTANT)
        return predicate_equals(arena, right, predicate_value(left) - distance);
    const struct predicate *neighbour = predicate_binary(arena, right, distance > 0 ? OP_ADD : OP_SUBTRACT,
                                                         predicate_constant(arena, right->type, 1));
    return predicate_binary(arena, predicate_binary(arena, left, OP_EQUAL, neighbour), OP_AND,
                            predicate_binary(arena, left, distance > 0 ? OP_GREATER : OP_LESS, right));
}

static void label_comparison(struct aims *aims)
{
    const struct predicate *left = aims_operand(aims, 0), *right = aims_operand(aims, 1);
    aims_add(aims, "one below", is_beside(aims->arena, left, right, -1));
    aims_add(aims, "equal", predicate_binary(aims->arena, left, OP_EQUAL, right));
    aims_add(aims, "one above", is_beside(aims->arena, left, right, 1));
}

static void label_value(struct aims *aims)
{
    const struct predicate *value = aims_operand(aims, 0);
    struct type type = aims->node->type;
    if (type.is_signed)
        aims_add(aims, "least", predicate_equals(aims->arena, value, type_minimum(type)));
    aims_add(aims, "zero", predicate_equals(aims->arena, value, 0));
    aims_add(aims, "greatest", predicate_equals(aims->arena, value, type_maximum(type)));
}

void criterion_boundary(struct finder *finder, const struct node *node)
{
    struct aims aims;
    if (node_is_comparison(node) && arithmetic_has_integer_operands(node) &&
        aims_start(finder, node, CAPTURE_OPERANDS, &aims))
        label_comparison(&aims);
    if (uses_is_integer(node) && uses_is_source(finder_uses(finder), node) &&
        aims_start(finder, node, CAPTURE_VALUE, &aims))
        label_value(&aims);
}
