/* Boundaries: the integers of a comparison are equal or one apart, and a value that feeds a size or an index
 * is zero or at a limit of its type. */
#include "compile/criteria/arithmetic.h"
#include "compile/criteria/integer_labels.h"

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

static void label_comparison(struct integer_labels *labels)
{
    const struct predicate *left = integer_labels_operand(labels, 0),
                           *right = integer_labels_operand(labels, 1);
    integer_labels_add(labels, "one below", is_beside(labels->arena, left, right, -1));
    integer_labels_add(labels, "equal", predicate_binary(labels->arena, left, OP_EQUAL, right));
    integer_labels_add(labels, "one above", is_beside(labels->arena, left, right, 1));
}

static void label_value(struct integer_labels *labels)
{
    const struct predicate *value = integer_labels_operand(labels, 0);
    struct type type = labels->node->type;
    if (type.is_signed)
        integer_labels_add(labels, "least", predicate_equals(labels->arena, value, type_minimum(type)));
    integer_labels_add(labels, "zero", predicate_equals(labels->arena, value, 0));
    integer_labels_add(labels, "greatest", predicate_equals(labels->arena, value, type_maximum(type)));
}

void criterion_boundary(struct finder *finder, const struct node *node)
{
    struct integer_labels labels;
    if (node_is_comparison(node) && arithmetic_has_integer_operands(node) &&
        integer_labels_start(finder, node, CAPTURE_OPERANDS, &labels))
        label_comparison(&labels);
    if (uses_is_integer(node) && uses_is_source(finder_uses(finder), node) &&
        integer_labels_start(finder, node, CAPTURE_VALUE, &labels))
        label_value(&labels);
}
