#include "compile/prune/term.h"

enum { FIRST_BUCKETS = 64, LARGEST_SIZE = 1 << 20 };

static struct term **bucket_of(const struct terms *terms, const struct term *term)
{
    uint64_t key = term->left ? ((uint64_t)term->left->number << 32) + (term->right ? term->right->number : 0)
                              : (uint64_t)term->bounds.low;
    key = (key + ((uint64_t)term->operation << 24) + ((uint64_t)term->sort.bits << 16)) * 0x9e3779b97f4a7c15;
    return &terms->buckets[(key >> 32) & (terms->bucket_count - 1)];
}

static void add_to_bucket(const struct terms *terms, struct term *term)
{
    struct term **bucket = bucket_of(terms, term);
    term->next_in_bucket = *bucket;
    *bucket = term;
}

static void grow(struct terms *terms)
{
    struct terms old = *terms;
    terms->bucket_count = old.bucket_count ? old.bucket_count * 4 : FIRST_BUCKETS;
    terms->buckets = ARENA_ARRAY(terms->arena, struct term *, terms->bucket_count);
    for (uint32_t i = 0; i < old.bucket_count; i++) {
        for (struct term *term = old.buckets[i], *next = NULL; term; term = next) {
            next = term->next_in_bucket;
            add_to_bucket(terms, term);
        }
    }
}

static struct term *keep(struct terms *terms, const struct term *pattern)
{
    struct term *term = ARENA_NEW(terms->arena, struct term);
    *term = *pattern;
    term->number = terms->count++;
    term->size = 1;
    const struct term *const operands[] = {term->left, term->right};
    for (size_t i = 0; i < COUNT_OF(operands) && operands[i]; i++) {
        term->size += operands[i]->size < LARGEST_SIZE ? operands[i]->size : LARGEST_SIZE;
        term->unknowns |= operands[i]->unknowns;
        term->is_tainted |= operands[i]->is_tainted;
        term->is_foreign |= operands[i]->is_foreign && !operation_is_comparison(term->operation);
    }
    return term;
}

static struct term *intern(struct terms *terms, const struct term *pattern)
{
    if (terms->count >= terms->bucket_count)
        grow(terms);
    for (struct term *term = *bucket_of(terms, pattern); term; term = term->next_in_bucket)
        if (term->left == pattern->left && term->right == pattern->right &&
            term->operation == pattern->operation && sort_equals(term->sort, pattern->sort) &&
            term->bounds.low == pattern->bounds.low)
            return term;
    struct term *term = keep(terms, pattern);
    add_to_bucket(terms, term);
    return term;
}

struct term *term_constant(struct terms *terms, struct sort sort, wide value)
{
    return intern(terms, &(struct term){.kind = TERM_CONSTANT,
                                        .sort = sort,
                                        .bounds = bounds_exactly(sort_wrap(sort, value))});
}

struct term *term_truth(struct terms *terms, bool value)
{
    return term_constant(terms, TRUTH_SORT, value);
}

struct term *term_unknown(struct terms *terms, struct sort sort, struct bounds bounds, bool is_tainted)
{
    return keep(terms, &(struct term){.kind = TERM_UNKNOWN,
                                      .sort = sort,
                                      .bounds = bounds,
                                      .unknowns = UINT64_C(1) << (terms->count % 64),
                                      .is_tainted = is_tainted});
}

struct term *term_unknown_truth(struct terms *terms)
{
    return term_unknown(terms, TRUTH_SORT, bounds_of_sort(TRUTH_SORT), false);
}

static bool is_widened(const struct term *term)
{
    return term->kind == TERM_CONVERSION && bounds_within(term->left->bounds, bounds_of_sort(term->sort));
}

struct term *term_convert(struct terms *terms, struct term *operand, struct sort sort)
{
    if (sort_equals(operand->sort, sort))
        return operand;
    if (operand->kind == TERM_CONSTANT)
        return term_constant(terms, sort, operand->bounds.low);
    if (is_widened(operand))
        return term_convert(terms, operand->left, sort);
    return intern(terms, &(struct term){.kind = TERM_CONVERSION,
                                        .sort = sort,
                                        .left = operand,
                                        .bounds = bounds_wrap(sort, operand->bounds)});
}

static bool is_constant(const struct term *term, wide value)
{
    return term->kind == TERM_CONSTANT && term->bounds.low == value;
}

static bool adds_constant(const struct term *term)
{
    return term->operation == OP_ADD && term->right->kind == TERM_CONSTANT;
}

static bool are_on_same_operands(const struct term *sum, const struct term *other)
{
    return (sum->left == other->left && sum->right == other->right) ||
           (sum->left == other->right && sum->right == other->left);
}

/* Mostly for mutants, which compare two operations on the same operands. NULL if no rule applies. */
static struct term *simplify_sum_equal(struct terms *terms, struct term *sum, struct term *other)
{
    if (sum->operation != OP_ADD)
        return NULL;
    struct term *zero = term_constant(terms, sum->sort, 0);
    if (sum->left == other || sum->right == other)
        return term_apply(terms, sum->left == other ? sum->right : sum->left, OP_EQUAL, zero);
    if (adds_constant(sum) && adds_constant(other) && sum->left == other->left)
        return term_apply(terms, sum->right, OP_EQUAL, other->right);
    if (other->operation == OP_SUBTRACT && are_on_same_operands(sum, other))
        return term_apply(terms, term_apply(terms, other->right, OP_ADD, other->right), OP_EQUAL, zero);
    return NULL;
}

static struct term *simplify_equal(struct terms *terms, struct term *left, struct term *right)
{
    if (is_constant(right, 0) && is_widened(left))
        return term_apply(terms, left->left, OP_EQUAL, right);
    if (sort_equals(left->sort, TRUTH_SORT) && right->kind == TERM_CONSTANT)
        return term_is(terms, left, right->bounds.low != 0);
    struct term *simpler = simplify_sum_equal(terms, left, right);
    return simpler ? simpler : simplify_sum_equal(terms, right, left);
}

static struct term *simplify(struct terms *terms, struct term *left, enum operation operation,
                             struct term *right)
{
    if (left == right && operation_is_comparison(operation) && !left->is_tainted)
        return term_truth(terms, operation == OP_EQUAL);
    if (operation == OP_EQUAL)
        return simplify_equal(terms, left, right);
    if (right->kind != TERM_CONSTANT || operation == OP_LESS || operation == OP_REMAINDER)
        return NULL;
    wide value = right->bounds.low;
    wide neutral = operation == OP_BIT_AND ? sort_wrap(left->sort, -1)
                                           : operation == OP_MULTIPLY || operation == OP_DIVIDE;
    if (value == neutral)
        return left;
    if (operation == OP_SUBTRACT && left->sort.is_signed)
        return term_apply(terms, left, OP_ADD, term_constant(terms, left->sort, -value));
    if (operation == OP_BIT_XOR && left->operation == OP_BIT_XOR && left->right == right)
        return left->left;
    return NULL;
}

static bool is_commutative(enum operation operation)
{
    return operation == OP_ADD || operation == OP_MULTIPLY || operation == OP_EQUAL ||
           (operation >= OP_BIT_AND && operation <= OP_BIT_XOR);
}

static struct term *apply(struct terms *terms, struct term *left, enum operation operation,
                          struct term *right)
{
    if (is_commutative(operation) && right->kind != TERM_CONSTANT &&
        (left->kind == TERM_CONSTANT || left->number > right->number))
        return apply(terms, right, operation, left);
    struct sort sort = operation_is_comparison(operation) ? TRUTH_SORT : left->sort;
    struct bounds bounds =
        bounds_wrap(sort, bounds_apply(left->sort, left->bounds, operation, right->bounds));
    if (bounds.low == bounds.high && !left->is_tainted && !right->is_tainted)
        return term_constant(terms, sort, bounds.low);
    struct term *simpler = simplify(terms, left, operation, right);
    return simpler ? simpler
                   : intern(terms, &(struct term){.kind = TERM_OPERATION,
                                                  .operation = operation,
                                                  .sort = sort,
                                                  .left = left,
                                                  .right = right,
                                                  .bounds = bounds});
}

struct term *term_apply(struct terms *terms, struct term *left, enum operation operation, struct term *right)
{
    right = term_convert(terms, right, left->sort);
    switch (operation) {
    case OP_GREATER:
    case OP_LESS_EQUAL:
        /* NOLINTNEXTLINE(readability-suspicious-call-argument): a > b is b < a. */
        return term_is(terms, apply(terms, right, OP_LESS, left), operation == OP_GREATER);
    case OP_GREATER_EQUAL:
        return term_is(terms, apply(terms, left, OP_LESS, right), false);
    case OP_NOT_EQUAL:
        return term_is(terms, apply(terms, left, OP_EQUAL, right), false);
    case OP_AND:
    case OP_OR:
        return apply(terms, left, operation == OP_AND ? OP_BIT_AND : OP_BIT_OR, right);
    default:
        return apply(terms, left, operation, right);
    }
}

struct term *term_is(struct terms *terms, struct term *truth, bool value)
{
    return value ? truth : apply(terms, truth, OP_BIT_XOR, term_truth(terms, true));
}

struct term *term_nonzero(struct terms *terms, struct term *operand)
{
    return term_apply(terms, operand, OP_NOT_EQUAL, term_constant(terms, operand->sort, 0));
}
