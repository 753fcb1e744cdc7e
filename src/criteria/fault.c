/* Faults: an input that covers one of these shows a bug, or is one step from it. */
#include "criteria/aims.h"
#include "criteria/arithmetic.h"

enum { HUGE_LENGTH = 1 << 30 };

static void label_division(struct aims *aims, const struct arithmetic *arithmetic)
{
    struct arena *arena = aims->arena;
    const struct predicate *left = arithmetic->left, *right = arithmetic->right;
    aims_add(aims, "zero divisor", predicate_equals(arena, right, 0));
    aims_add(aims, "overflow",
             predicate_binary(arena, predicate_equals(arena, left, type_minimum(left->type)), OP_AND,
                              predicate_equals(arena, right, -1)));
}

static void label_shift(struct aims *aims, const struct arithmetic *arithmetic)
{
    aims_add(aims, "negative shift", predicate_at_most(aims->arena, arithmetic->right, -1));
    aims_add(aims, "long shift",
             predicate_at_least(aims->arena, arithmetic->right, arithmetic->left->type.bits));
}

static void label_overflow(struct aims *aims, const struct arithmetic *arithmetic)
{
    struct type type = arithmetic->left->type;
    aims_add(aims, type.is_signed ? "overflow" : "wraps up",
             arithmetic_above(arithmetic, type_maximum(type)));
    if (arithmetic->operation == OP_SHIFT_LEFT)
        aims_add(aims, "shifts a negative", predicate_at_most(aims->arena, arithmetic->left, -1));
    else
        aims_add(aims, type.is_signed ? "underflow" : "wraps down",
                 arithmetic_below(arithmetic, type_minimum(type)));
}

/* In unsigned arithmetic, a result that is too large for a signed target may be a negative one that fits. */
static void label_store(struct aims *aims, const struct arithmetic *arithmetic)
{
    struct type type = arithmetic->left->type,
                stored = node_without_parentheses(aims->node->children[0])->type;
    if (stored.kind == TYPE_BOOL || stored.bits >= type.bits || (stored.is_signed && !type.is_signed))
        return;
    aims_add(aims, "too large", arithmetic_above(arithmetic, type_maximum(stored)));
    aims_add(aims, "too small", arithmetic_below(arithmetic, type_minimum(stored)));
}

static void label_operator(struct aims *aims)
{
    struct arithmetic arithmetic = arithmetic_of(aims->arena, aims->node);
    if (arithmetic.operation == OP_DIVIDE || arithmetic.operation == OP_REMAINDER)
        label_division(aims, &arithmetic);
    if (operation_is_shift(arithmetic.operation))
        label_shift(aims, &arithmetic);
    if (!arithmetic_can_grow(&arithmetic))
        return;
    if (arithmetic_must_fit(&arithmetic, finder_uses(aims->finder), aims->node))
        label_overflow(aims, &arithmetic);
    if (node_is_store(aims->node))
        label_store(aims, &arithmetic);
}

static void label_value(struct finder *finder, const struct node *node)
{
    struct type narrower;
    bool is_narrowed = uses_is_narrowed(node, &narrower),
         is_length = uses_is_length(finder_uses(finder), node);
    uint32_t size = uses_array_size(node);
    struct aims aims;
    if (!(is_narrowed || is_length || size > 0) || !aims_start(finder, node, CAPTURE_VALUE, &aims))
        return;
    struct arena *arena = aims.arena;
    const struct predicate *value = aims_operand(&aims, 0);
    if (is_narrowed) {
        aims_add(&aims, "too large", predicate_at_least(arena, value, type_maximum(narrower) + 1));
        aims_add(&aims, "too small", predicate_at_most(arena, value, type_minimum(narrower) - 1));
    }
    if (is_length) {
        aims_add(&aims, "negative length", predicate_at_most(arena, value, -1));
        aims_add(&aims, "zero length", predicate_equals(arena, value, 0));
        aims_add(&aims, "huge length", predicate_at_least(arena, value, HUGE_LENGTH));
    }
    if (size > 0) {
        aims_add(&aims, "before the start", predicate_at_most(arena, value, -1));
        aims_add(&aims, "first element", predicate_equals(arena, value, 0));
        aims_add(&aims, "last element", predicate_equals(arena, value, size - 1));
        aims_add(&aims, "past the end", predicate_at_least(arena, value, size));
    }
}

void criterion_fault(struct finder *finder, const struct node *node)
{
    struct aims aims;
    if (uses_is_integer(node))
        label_value(finder, node);
    if (arithmetic_is_at(node) && aims_start(finder, node, CAPTURE_OPERANDS, &aims))
        label_operator(&aims);
}
