#include "compile/prune/bounds.h"

/* Too wide for any sort, yet safe to add. */
static const struct bounds unbounded = {-((wide)1 << 100), (wide)1 << 100};

struct sort sort_of(struct type type)
{
    if (type.kind == TYPE_POINTER)
        return (struct sort){64, false};
    if (type.kind == TYPE_BOOL)
        return (struct sort){8, false};
    return type_is_integer(type) && type.bits <= 64 ? (struct sort){type.bits, type.is_signed}
                                                    : (struct sort){0};
}

bool sort_equals(struct sort one, struct sort other)
{
    return one.bits == other.bits && one.is_signed == other.is_signed;
}

wide sort_wrap(struct sort sort, wide value)
{
    wide size = (wide)1 << sort.bits;
    value &= size - 1;
    return sort.is_signed && value >= size / 2 ? value - size : value;
}

wide sort_apply(struct sort sort, wide left, enum operation operation, wide right)
{
    bool is_count = right >= 0 && right < sort.bits;
    switch (operation) {
    case OP_ADD:
        return sort_wrap(sort, left + right);
    case OP_SUBTRACT:
        return sort_wrap(sort, left - right);
    case OP_MULTIPLY: {
        uint64_t product = (uint64_t)left * (uint64_t)right;
        return sort_wrap(sort, product);
    }
    case OP_DIVIDE:
        return sort_wrap(sort, right != 0 ? left / right : left < 0 ? 1 : -1);
    case OP_REMAINDER:
        return right != 0 ? left % right : left;
    case OP_SHIFT_LEFT:
        return is_count ? sort_wrap(sort, (uint64_t)left << (unsigned)right) : 0;
    case OP_SHIFT_RIGHT:
        return left >> (is_count ? (unsigned)right : 64);
    case OP_BIT_AND:
        return left & right;
    case OP_BIT_OR:
        return left | right;
    case OP_BIT_XOR:
        return left ^ right;
    case OP_LESS:
        return left < right;
    default:
        return left == right;
    }
}

static wide least(wide one, wide other)
{
    return one < other ? one : other;
}

static wide most(wide one, wide other)
{
    return one > other ? one : other;
}

struct bounds bounds_of_sort(struct sort sort)
{
    wide size = (wide)1 << sort.bits;
    return sort.is_signed ? (struct bounds){-size / 2, size / 2 - 1} : (struct bounds){0, size - 1};
}

struct bounds bounds_exactly(wide value)
{
    return (struct bounds){value, value};
}

struct bounds bounds_hull(struct bounds one, struct bounds other)
{
    return (struct bounds){least(one.low, other.low), most(one.high, other.high)};
}

struct bounds bounds_meet(struct bounds one, struct bounds other)
{
    return (struct bounds){most(one.low, other.low), least(one.high, other.high)};
}

bool bounds_are(struct bounds bounds, wide value)
{
    return bounds.low == value && bounds.high == value;
}

bool bounds_contain(struct bounds bounds, wide value)
{
    return bounds.low <= value && value <= bounds.high;
}

bool bounds_within(struct bounds inner, struct bounds outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

struct bounds bounds_wrap(struct sort sort, struct bounds bounds)
{
    struct bounds wrapped = {sort_wrap(sort, bounds.low), sort_wrap(sort, bounds.high)};
    return wrapped.high - wrapped.low == bounds.high - bounds.low ? wrapped : bounds_of_sort(sort);
}

/* For operations that are monotonic in each operand. */
static struct bounds at_corners(struct bounds left, enum operation operation, struct bounds right)
{
    struct bounds result = {0};
    for (unsigned corner = 0; corner < 4; corner++) {
        wide one = corner & 1 ? left.high : left.low, other = corner & 2 ? right.high : right.low, value = 0;
        if (operation == OP_DIVIDE)
            value = one / other;
        else if (operation == OP_SHIFT_RIGHT)
            value = one >> other;
        else if (__builtin_mul_overflow(one, operation == OP_MULTIPLY ? other : (wide)1 << other, &value) ||
                 !bounds_contain(unbounded, value))
            return unbounded;
        result = corner == 0 ? bounds_exactly(value) : bounds_hull(result, bounds_exactly(value));
    }
    return result;
}

/* The least number of the form 2^n - 1 that is not below the value. */
static wide all_ones(wide value)
{
    return value <= 0 ? 0 : UINT64_MAX >> __builtin_clzll((uint64_t)value);
}

static struct bounds of_bits(struct bounds left, enum operation operation, struct bounds right)
{
    wide ones = all_ones(most(most(left.high, right.high), most(-left.low - 1, -right.low - 1)));
    if (operation == OP_BIT_AND && (left.low >= 0 || right.low >= 0))
        return (struct bounds){
            0, least(left.low >= 0 ? left.high : right.high, right.low >= 0 ? right.high : left.high)};
    if (left.low < 0 || right.low < 0)
        return (struct bounds){-ones - 1, ones};
    return (struct bounds){operation == OP_BIT_OR ? most(left.low, right.low) : 0,
                           least(ones, left.high + right.high)};
}

static struct bounds of_remainder(struct bounds left, struct bounds right)
{
    struct bounds result = bounds_hull(left, bounds_exactly(0));
    wide largest = most(right.high, -right.low) - 1;
    return bounds_contain(right, 0) ? result : bounds_meet(result, (struct bounds){-largest, largest});
}

static bool is_count(struct sort sort, struct bounds count)
{
    return count.low >= 0 && count.high < sort.bits;
}

struct bounds bounds_apply(struct sort sort, struct bounds left, enum operation operation,
                           struct bounds right)
{
    bool is_exact = left.low == left.high && right.low == right.high;
    switch (operation) {
    case OP_ADD:
        return (struct bounds){left.low + right.low, left.high + right.high};
    case OP_SUBTRACT:
        return (struct bounds){left.low - right.high, left.high - right.low};
    case OP_MULTIPLY:
        return at_corners(left, operation, right);
    case OP_DIVIDE:
        return bounds_contain(right, 0) ? unbounded : at_corners(left, operation, right);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return is_count(sort, right) ? at_corners(left, operation, right) : unbounded;
    case OP_LESS:
        return (struct bounds){left.high < right.low, left.low < right.high};
    case OP_EQUAL:
        return (struct bounds){is_exact && left.low == right.low,
                               left.low <= right.high && right.low <= left.high};
    default:
        if (is_exact)
            return bounds_exactly(sort_apply(sort, left.low, operation, right.low));
        return operation == OP_REMAINDER ? of_remainder(left, right) : of_bits(left, operation, right);
    }
}

bool bounds_define(struct sort sort, struct bounds left, enum operation operation, struct bounds right)
{
    struct bounds limits = bounds_of_sort(sort);
    if (operation == OP_DIVIDE || operation == OP_REMAINDER)
        return !bounds_contain(right, 0) && !(left.low == limits.low && bounds_contain(right, -1));
    if (operation_is_shift(operation) && !is_count(sort, right))
        return false;
    if (operation == OP_SHIFT_LEFT && left.low < 0)
        return false;
    return !sort.is_signed || bounds_within(bounds_apply(sort, left, operation, right), limits);
}
