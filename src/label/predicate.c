#include "label/predicate.h"

static const struct predicate *keep(struct arena *arena, struct predicate predicate)
{
    struct predicate *kept = ARENA_NEW(arena, struct predicate);
    *kept = predicate;
    return kept;
}

const struct predicate *predicate_truth(bool value)
{
    static const struct predicate truths[] = {{.type = {TYPE_INT, 32, true}, .value = 0},
                                              {.type = {TYPE_INT, 32, true}, .value = 1}};
    return &truths[value];
}

const struct predicate *predicate_constant(struct arena *arena, struct type type, int64_t value)
{
    uint64_t bits = type_is_integer(type) ? type_wrap(type, (uint64_t)value) : (uint64_t)value;
    return keep(arena, (struct predicate){.kind = PREDICATE_CONSTANT, .type = type, .value = bits});
}

const struct predicate *predicate_minimum(struct arena *arena, struct type type)
{
    if (type.bits <= 64)
        return predicate_constant(arena, type, (int64_t)(UINT64_C(1) << (type.bits - 1)));
    return predicate_binary(arena, predicate_constant(arena, type, 1), OP_SHIFT_LEFT,
                            predicate_constant(arena, INT_TYPE, type.bits - 1));
}

const struct predicate *predicate_operand(struct arena *arena, uint32_t index, const struct node *node,
                                          struct type type)
{
    if (node->kind == NODE_CONSTANT && node->has_value)
        return predicate_constant(arena, type, (int64_t)node->value);
    return keep(
        arena,
        (struct predicate){
            .kind = PREDICATE_OPERAND, .type = type, .index = index, .node = node, .state = STATE_TRUE});
}

static bool compare(const struct predicate *left, enum operation operation, const struct predicate *right)
{
    bool is_equal = left->value == right->value;
    bool is_less =
        left->type.is_signed ? (int64_t)left->value < (int64_t)right->value : left->value < right->value;
    switch (operation) {
    case OP_LESS:
        return is_less;
    case OP_LESS_EQUAL:
        return is_less || is_equal;
    case OP_GREATER:
        return !is_less && !is_equal;
    case OP_GREATER_EQUAL:
        return !is_less;
    default:
        return is_equal == (operation == OP_EQUAL);
    }
}

const struct predicate *predicate_binary(struct arena *arena, const struct predicate *left,
                                         enum operation operation, const struct predicate *right)
{
    bool is_logical = operation == OP_AND || operation == OP_OR, deciding = operation == OP_OR;
    if (is_logical && (predicate_is(left, deciding) || predicate_is(right, !deciding)))
        return left;
    if (is_logical && (predicate_is(right, deciding) || predicate_is(left, !deciding)))
        return right;
    if (operation_is_comparison(operation) && left->kind == PREDICATE_CONSTANT &&
        right->kind == PREDICATE_CONSTANT)
        return predicate_truth(compare(left, operation, right));
    return keep(arena, (struct predicate){
                           .kind = PREDICATE_OPERATION,
                           .operation = operation,
                           .type = is_logical || operation_is_comparison(operation) ? INT_TYPE : left->type,
                           .left = left,
                           .right = right});
}

wide predicate_value(const struct predicate *constant)
{
    return constant->type.is_signed ? (wide)(int64_t)constant->value : (wide)constant->value;
}

const struct predicate *predicate_equals(struct arena *arena, const struct predicate *value, wide number)
{
    if (number < type_minimum(value->type) || number > type_maximum(value->type))
        return predicate_truth(false);
    return predicate_binary(arena, value, OP_EQUAL, predicate_constant(arena, value->type, (int64_t)number));
}

static const struct predicate *compare_with_bound(struct arena *arena, const struct predicate *value,
                                                  enum operation operation, wide bound)
{
    return predicate_binary(arena, value, operation,
                            keep(arena, (struct predicate){.kind = PREDICATE_CONSTANT,
                                                           .type = value->type,
                                                           .value = (uint64_t)bound,
                                                           .is_bound = true}));
}

const struct predicate *predicate_at_least(struct arena *arena, const struct predicate *value, wide bound)
{
    if (bound <= type_minimum(value->type))
        return predicate_truth(true);
    return bound >= type_maximum(value->type) ? predicate_equals(arena, value, bound)
                                              : compare_with_bound(arena, value, OP_GREATER_EQUAL, bound);
}

const struct predicate *predicate_at_most(struct arena *arena, const struct predicate *value, wide bound)
{
    if (bound >= type_maximum(value->type))
        return predicate_truth(true);
    return bound <= type_minimum(value->type) ? predicate_equals(arena, value, bound)
                                              : compare_with_bound(arena, value, OP_LESS_EQUAL, bound);
}

const struct predicate *predicate_negation(struct arena *arena, const struct predicate *operand)
{
    return keep(arena, (struct predicate){.kind = PREDICATE_OPERATION,
                                          .operation = OP_NEGATE,
                                          .type = operand->type,
                                          .left = operand});
}

const struct predicate *predicate_conversion(struct arena *arena, const struct predicate *operand,
                                             struct type type)
{
    /* Between types of one width, equal values stay equal and different ones different. */
    if (type.bits == operand->type.bits)
        return operand;
    return keep(arena, (struct predicate){.kind = PREDICATE_CONVERSION, .type = type, .left = operand});
}

const struct predicate *predicate_memory(struct arena *arena, const struct node *node,
                                         enum memory_fault fault)
{
    return keep(arena, (struct predicate){.kind = PREDICATE_MEMORY, .index = fault, .node = node});
}

const char *memory_fault_name(enum memory_fault fault)
{
    static const char *const names[MEMORY_FAULT_COUNT] = {"past the end", "before the start", "freed"};
    return names[fault];
}

const struct predicate *predicate_of_excess(struct arena *arena, const struct predicate *predicate,
                                            struct excess excess)
{
    struct excess *kept = ARENA_NEW(arena, struct excess);
    *kept = excess;
    struct predicate copy = *predicate;
    copy.excess = kept;
    return keep(arena, copy);
}

bool predicate_is(const struct predicate *predicate, bool value)
{
    return predicate->kind == PREDICATE_CONSTANT && (predicate->value != 0) == value;
}

bool predicate_holds(const struct predicate *predicate, const enum state *states)
{
    if (predicate->kind == PREDICATE_STATE)
        return (states[predicate->index] == predicate->state) == (predicate->operation == OP_EQUAL);
    if (predicate->kind != PREDICATE_OPERATION)
        return predicate->value != 0;
    bool left = predicate_holds(predicate->left, states);
    return left == (predicate->operation == OP_OR) ? left : predicate_holds(predicate->right, states);
}
