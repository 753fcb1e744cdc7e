#include "compile/criteria/arithmetic.h"

/* Which way a result passes a bound. */
enum side { BELOW = -1, ABOVE = 1 };

bool arithmetic_has_integer_operands(const struct node *node)
{
    for (uint32_t i = 0; i < node->child_count; i++) {
        struct type type = node->children[i]->converted;
        if (!type_is_integer(type) && type.kind != TYPE_ODD_INTEGER && type.kind != TYPE_VECTOR)
            return false;
    }
    return true;
}

bool arithmetic_is_at(const struct node *node)
{
    bool is_operator =
        (node->operation >= OP_ADD && node->operation <= OP_SHIFT_RIGHT) || node->operation == OP_NEGATE;
    return is_operator && arithmetic_has_integer_operands(node);
}

struct arithmetic arithmetic_of(struct arena *arena, const struct node *node)
{
    struct site site = {.node = node, .capture = CAPTURE_OPERANDS};
    const struct predicate *first = site_operand(arena, &site, 0);
    if (node->operation == OP_NEGATE)
        return (struct arithmetic){arena, OP_SUBTRACT, predicate_constant(arena, first->type, 0), first};
    return (struct arithmetic){arena, node->operation, first,
                               node->kind == NODE_INCREMENT ? predicate_constant(arena, first->type, 1)
                                                            : site_operand(arena, &site, 1)};
}

bool arithmetic_can_grow(const struct arithmetic *arithmetic)
{
    return arithmetic->operation <= OP_MULTIPLY || arithmetic->operation == OP_SHIFT_LEFT;
}

bool arithmetic_must_fit(const struct arithmetic *arithmetic, struct uses *uses, const struct node *node)
{
    return arithmetic->left->type.is_signed || uses_feeds_length(uses, node);
}

static const struct predicate *passes(struct arena *arena, const struct predicate *value, enum side side,
                                      wide bound)
{
    return side == ABOVE ? predicate_at_least(arena, value, bound + 1)
                         : predicate_at_most(arena, value, bound - 1);
}

/* Solves for the operand that is not constant. Division rounds towards zero, as is needed on either side. */
static const struct predicate *with_constant(const struct arithmetic *arithmetic, enum side side, wide bound)
{
    struct arena *arena = arithmetic->arena;
    bool is_left = arithmetic->right->kind == PREDICATE_CONSTANT;
    const struct predicate *other = is_left ? arithmetic->left : arithmetic->right;
    wide constant = predicate_value(is_left ? arithmetic->right : arithmetic->left);
    if (arithmetic->operation == OP_ADD)
        return passes(arena, other, side, bound - constant);
    if (arithmetic->operation == OP_SUBTRACT)
        return is_left ? passes(arena, other, side, bound + constant)
                       : passes(arena, other, -side, constant - bound);
    if (arithmetic->operation == OP_SHIFT_LEFT)
        constant = constant >= 0 && constant < other->type.bits ? (wide)1 << constant : 0;
    return constant == 0 ? predicate_truth(false)
                         : passes(arena, other, constant > 0 ? side : -side, bound / constant);
}

/* That the right operand lies beyond `from`, on the side `sign`, and that the left one lies beyond what is
 * left of the limit once the right one is taken out of it by `inverse`. */
static const struct predicate *exceeds_rest(const struct arithmetic *arithmetic, enum side sign, wide from,
                                            enum side side, wide limit, enum operation inverse)
{
    struct arena *arena = arithmetic->arena;
    struct type type = arithmetic->left->type;
    const struct predicate *rest =
        predicate_binary(arena, predicate_constant(arena, type, (int64_t)limit), inverse, arithmetic->right);
    const struct predicate *first_beyond = predicate_binary(arena, rest, side == ABOVE ? OP_ADD : OP_SUBTRACT,
                                                            predicate_constant(arena, type, 1));
    return predicate_binary(arena, passes(arena, arithmetic->right, sign, from), OP_AND,
                            predicate_binary(arena, arithmetic->left,
                                             side == ABOVE ? OP_GREATER_EQUAL : OP_LESS_EQUAL, first_beyond));
}

static const struct predicate *passes_limit(const struct arithmetic *arithmetic, enum side side, wide limit)
{
    switch (arithmetic->operation) {
    case OP_ADD:
        return exceeds_rest(arithmetic, side, 0, side, limit, OP_SUBTRACT);
    case OP_SUBTRACT:
        return exceeds_rest(arithmetic, -side, 0, side, limit, OP_ADD);
    case OP_SHIFT_LEFT:
        return exceeds_rest(arithmetic, ABOVE, 0, side, limit, OP_SHIFT_RIGHT);
    default:
        return predicate_binary(
            arithmetic->arena, exceeds_rest(arithmetic, ABOVE, 1, side, limit, OP_DIVIDE), OP_OR,
            exceeds_rest(arithmetic, BELOW, side == ABOVE ? 0 : -1, -side, limit, OP_DIVIDE));
    }
}

/* A multiplication costs far less than the divisions that would leave one operand alone. */
static const struct predicate *wide_product(const struct arithmetic *arithmetic)
{
    struct arena *arena = arithmetic->arena;
    bool is_signed = arithmetic->left->type.is_signed;
    struct type type = {is_signed ? TYPE_LONG_LONG : TYPE_UNSIGNED_LONG_LONG, 64, is_signed};
    return predicate_binary(arena, predicate_conversion(arena, arithmetic->left, type), OP_MULTIPLY,
                            predicate_conversion(arena, arithmetic->right, type));
}

static const struct predicate *result_passes(const struct arithmetic *arithmetic, enum side side, wide bound)
{
    struct arena *arena = arithmetic->arena;
    const struct predicate *left = arithmetic->left, *right = arithmetic->right;
    struct type type = left->type;
    bool is_shift = arithmetic->operation == OP_SHIFT_LEFT;
    if (side == BELOW && !type.is_signed && arithmetic->operation != OP_SUBTRACT)
        return predicate_truth(false);
    if (right->kind == PREDICATE_CONSTANT || (left->kind == PREDICATE_CONSTANT && !is_shift))
        return with_constant(arithmetic, side, bound);
    if (arithmetic->operation == OP_MULTIPLY && type.bits < 64)
        return passes(arena, wide_product(arithmetic), side, bound);
    bool is_limit = bound == (side == ABOVE ? type_maximum(type) : type_minimum(type));
    const struct predicate *result =
        is_limit ? passes_limit(arithmetic, side, bound)
                 : passes(arena, predicate_binary(arena, left, arithmetic->operation, right), side, bound);
    if (!is_shift)
        return result;
    const struct predicate *least = is_limit ? predicate_truth(true) : predicate_at_least(arena, right, 0);
    return predicate_binary(
        arena, predicate_binary(arena, least, OP_AND, predicate_at_most(arena, right, type.bits - 1)), OP_AND,
        result);
}

static const struct predicate *exceeds(const struct arithmetic *arithmetic, enum side side, wide bound)
{
    return predicate_of_excess(
        arithmetic->arena, result_passes(arithmetic, side, bound),
        (struct excess){arithmetic->operation, arithmetic->left, arithmetic->right, side == ABOVE, bound});
}

const struct predicate *arithmetic_above(const struct arithmetic *arithmetic, wide bound)
{
    return exceeds(arithmetic, ABOVE, bound);
}

const struct predicate *arithmetic_below(const struct arithmetic *arithmetic, wide bound)
{
    return exceeds(arithmetic, BELOW, bound);
}
