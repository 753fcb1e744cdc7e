#include "label/syntax/range.h"

/* Deeper operands count for all of their type, which keeps the work linear in long sums. */
enum { DEEPEST_OPERAND = 8 };

/* Holds any value of up to 64 bits. A 128-bit type gets bounds beyond those, with which nothing can be
 * proved. */
struct range {
    wide low, high;
};

static struct range of_type(struct type type)
{
    unsigned bits = !type_is_integer(type) || type.bits == 0 || type.bits > 64 ? 100 : type.bits;
    if (type.is_signed || !type_is_integer(type))
        return (struct range){-((wide)1 << (bits - 1)), ((wide)1 << (bits - 1)) - 1};
    return (struct range){0, ((wide)1 << bits) - 1};
}

static bool fits(struct range range, struct type type)
{
    struct range limits = of_type(type);
    return type_is_integer(type) && type.bits <= 64 && range.low >= limits.low && range.high <= limits.high;
}

static struct range convert(struct range range, struct type type)
{
    return fits(range, type) ? range : of_type(type);
}

static struct range multiply(struct range left, struct range right)
{
    const wide lefts[] = {left.low, left.high}, rights[] = {right.low, right.high};
    struct range result = {0, 0};
    for (size_t i = 0; i < 4; i++) {
        wide product = 0;
        if (__builtin_mul_overflow(lefts[i / 2], rights[i % 2], &product))
            return of_type((struct type){0});
        result.low = i == 0 || product < result.low ? product : result.low;
        result.high = i == 0 || product > result.high ? product : result.high;
    }
    return result;
}

static bool is_shift_count(struct range count, struct type type)
{
    return count.low >= 0 && count.high < type.bits;
}

static wide power_of_two(wide exponent)
{
    return (wide)1 << ((unsigned)exponent % 64);
}

/* The mathematical result, which may not fit the type. */
static struct range apply(enum operation operation, struct range left, struct range right, struct type type)
{
    bool is_natural = left.low >= 0 && right.low >= 0;
    switch (operation) {
    case OP_ADD:
        return (struct range){left.low + right.low, left.high + right.high};
    case OP_SUBTRACT:
        return (struct range){left.low - right.high, left.high - right.low};
    case OP_MULTIPLY:
        return multiply(left, right);
    case OP_SHIFT_LEFT:
        if (left.low < 0 || type.bits > 64 || !is_shift_count(right, type))
            return of_type((struct type){0});
        return multiply(left, (struct range){power_of_two(right.low), power_of_two(right.high)});
    case OP_SHIFT_RIGHT:
        return is_natural && right.low < 64 ? (struct range){0, left.high >> right.low} : of_type(type);
    case OP_DIVIDE:
        return is_natural && right.low > 0 ? (struct range){0, left.high / right.low} : of_type(type);
    case OP_REMAINDER:
        return right.low > 0 ? (struct range){left.low < 0 ? 1 - right.high : 0, right.high - 1}
                             : of_type(type);
    case OP_BIT_AND:
        if (right.low >= 0 && (left.low < 0 || right.high < left.high))
            return (struct range){0, right.high};
        return left.low >= 0 ? (struct range){0, left.high} : of_type(type);
    case OP_BIT_OR:
    case OP_BIT_XOR:
        return is_natural ? (struct range){0, left.high + right.high} : of_type(type);
    default:
        return (struct range){0, 1};
    }
}

/* The value after the conversion that its context applies. */
static struct range of_node(const struct node *node, unsigned depth)
{
    if (node->kind == NODE_CONSTANT && node->has_value) {
        wide value = node->converted.is_signed ? (wide)(int64_t)node->value : (wide)node->value;
        return (struct range){value, value};
    }
    struct range range = of_type(node->type);
    if (node->kind == NODE_NOT || node->kind == NODE_LOGICAL || node_is_comparison(node))
        range = (struct range){0, 1};
    else if (depth == DEEPEST_OPERAND || !type_is_integer(node->type))
        range = of_type(node->type);
    else if (node->kind == NODE_PARENTHESES || node->kind == NODE_CAST)
        range = of_node(node->children[0], depth + 1);
    else if (node->kind == NODE_BINARY && type_is_integer(node->children[0]->converted))
        range = apply(node->operation, of_node(node->children[0], depth + 1),
                      of_node(node->children[1], depth + 1), node->type);
    return convert(convert(range, node->type), node->converted);
}

static bool contains(struct range range, wide value)
{
    return range.low <= value && value <= range.high;
}

bool range_is_always_defined(const struct node *node)
{
    struct type type = node->type;
    struct range left = of_node(node->children[0], 0);
    if (node->kind == NODE_UNARY)
        return node->operation != OP_NEGATE || !type.is_signed || left.low > of_type(type).low;
    struct range right = of_node(node->children[1], 0);
    switch (node->operation) {
    case OP_DIVIDE:
    case OP_REMAINDER:
        return !contains(right, 0) &&
               !(type.is_signed && contains(right, -1) && left.low <= of_type(type).low);
    case OP_SHIFT_RIGHT:
        return is_shift_count(right, type);
    case OP_SHIFT_LEFT:
        return is_shift_count(right, type) &&
               (!type.is_signed || fits(apply(OP_SHIFT_LEFT, left, right, type), type));
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
        return !type.is_signed || fits(apply(node->operation, left, right, type), type);
    default:
        return true;
    }
}

bool range_decides_comparison(const struct node *node)
{
    struct range left = of_node(node->children[0], 0), right = of_node(node->children[1], 0);
    if (node->operation == OP_LESS || node->operation == OP_GREATER_EQUAL)
        return left.high < right.low || left.low >= right.high;
    if (node->operation == OP_GREATER || node->operation == OP_LESS_EQUAL)
        return left.low > right.high || left.high <= right.low;
    return left.high < right.low || left.low > right.high;
}

bool range_is_below(const struct node *node, int64_t limit)
{
    struct range range = of_node(node, 0);
    return range.low >= 0 && range.high < limit;
}
