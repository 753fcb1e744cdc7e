/* Faults: an input that covers one of these shows a bug, or is one step from it. */
#include "compile/criteria/arithmetic.h"
#include "compile/criteria/integer_labels.h"

enum { HUGE_LENGTH = 1 << 30 };

static void label_division(struct integer_labels *labels, const struct arithmetic *arithmetic)
{
    struct arena *arena = labels->arena;
    const struct predicate *left = arithmetic->left, *right = arithmetic->right;
    integer_labels_add(labels, "zero divisor", predicate_equals(arena, right, 0));
    integer_labels_add(labels, "overflow",
                       predicate_binary(arena, predicate_equals(arena, left, type_minimum(left->type)),
                                        OP_AND, predicate_equals(arena, right, -1)));
}

static void label_shift(struct integer_labels *labels, const struct arithmetic *arithmetic)
{
    integer_labels_add(labels, "negative shift", predicate_at_most(labels->arena, arithmetic->right, -1));
    integer_labels_add(labels, "long shift",
                       predicate_at_least(labels->arena, arithmetic->right, arithmetic->left->type.bits));
}

static void label_overflow(struct integer_labels *labels, const struct arithmetic *arithmetic)
{
    struct type type = arithmetic->left->type;
    integer_labels_add(labels, type.is_signed ? "overflow" : "wraps up",
                       arithmetic_above(arithmetic, type_maximum(type)));
    if (arithmetic->operation == OP_SHIFT_LEFT)
        integer_labels_add(labels, "shifts a negative",
                           predicate_at_most(labels->arena, arithmetic->left, -1));
    else
        integer_labels_add(labels, type.is_signed ? "underflow" : "wraps down",
                           arithmetic_below(arithmetic, type_minimum(type)));
}

static const struct predicate *is_between(struct arena *arena, const struct predicate *value, wide low,
                                          wide high)
{
    return predicate_binary(arena, predicate_at_least(arena, value, low), OP_AND,
                            predicate_at_most(arena, value, high));
}

/* The upper half of an unsigned result stands for the negative numbers, as in `count += length - 1`. */
static void label_store(struct integer_labels *labels, const struct arithmetic *arithmetic)
{
    struct arena *arena = labels->arena;
    struct type type = arithmetic->left->type,
                stored = node_without_parentheses(labels->node->children[0])->type;
    if (stored.kind == TYPE_BOOL || stored.bits >= type.bits)
        return;
    wide low = type_minimum(stored), high = type_maximum(stored), half = (wide)1 << (type.bits - 1);
    if (type.is_signed && arithmetic_can_grow(arithmetic)) {
        integer_labels_add(labels, "too large", arithmetic_above(arithmetic, high));
        integer_labels_add(labels, "too small", arithmetic_below(arithmetic, low));
        return;
    }
    const struct predicate *result =
        predicate_binary(arena, arithmetic->left, arithmetic->operation, arithmetic->right);
    integer_labels_add(labels, "too large", is_between(arena, result, high + 1, half - 1));
    integer_labels_add(labels, "too small",
                       type.is_signed ? predicate_at_most(arena, result, low - 1)
                                      : is_between(arena, result, half, 2 * half + low - 1));
}

static bool sets_bits(const struct node *node)
{
    return node->kind == NODE_ASSIGNMENT && (node->operation == OP_BIT_OR || node->operation == OP_BIT_XOR) &&
           arithmetic_has_integer_operands(node);
}

static void label_operator(struct integer_labels *labels)
{
    struct arithmetic arithmetic = arithmetic_of(labels->arena, labels->node);
    bool can_grow = arithmetic_can_grow(&arithmetic);
    if (arithmetic.operation == OP_DIVIDE || arithmetic.operation == OP_REMAINDER)
        label_division(labels, &arithmetic);
    if (operation_is_shift(arithmetic.operation))
        label_shift(labels, &arithmetic);
    if (can_grow && arithmetic_must_fit(&arithmetic, finder_uses(labels->finder), labels->node))
        label_overflow(labels, &arithmetic);
    if ((can_grow && node_is_store(labels->node)) || sets_bits(labels->node))
        label_store(labels, &arithmetic);
}

static void label_value(struct finder *finder, const struct node *node)
{
    struct type narrower;
    bool is_narrowed = uses_is_narrowed(node, &narrower),
         is_length = uses_is_length(finder_uses(finder), node);
    uint32_t size = uses_array_size(node);
    struct integer_labels labels;
    if (!(is_narrowed || is_length || size > 0) ||
        !integer_labels_start(finder, node, CAPTURE_VALUE, &labels))
        return;
    struct arena *arena = labels.arena;
    const struct predicate *value = integer_labels_operand(&labels, 0);
    if (is_narrowed) {
        integer_labels_add(&labels, "too large",
                           predicate_at_least(arena, value, type_maximum(narrower) + 1));
        integer_labels_add(&labels, "too small", predicate_at_most(arena, value, type_minimum(narrower) - 1));
    }
    if (is_length) {
        integer_labels_add(&labels, "negative length", predicate_at_most(arena, value, -1));
        integer_labels_add(&labels, "zero length", predicate_equals(arena, value, 0));
        integer_labels_add(&labels, "huge length", predicate_at_least(arena, value, HUGE_LENGTH));
    }
    if (size > 0) {
        integer_labels_add(&labels, "before the start", predicate_at_most(arena, value, -1));
        integer_labels_add(&labels, "first element", predicate_equals(arena, value, 0));
        integer_labels_add(&labels, "last element", predicate_equals(arena, value, size - 1));
        integer_labels_add(&labels, "past the end", predicate_at_least(arena, value, size));
    }
}

void criterion_fault(struct finder *finder, const struct node *node)
{
    struct integer_labels labels;
    if (uses_is_integer(node))
        label_value(finder, node);
    if ((arithmetic_is_at(node) || sets_bits(node)) &&
        integer_labels_start(finder, node, CAPTURE_OPERANDS, &labels))
        label_operator(&labels);
}
