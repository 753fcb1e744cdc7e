/* When the result of an integer operator passes a bound. Where it can, a predicate has one operand alone on
 * its left and holds if both sides are equal: CmpLog solves it by putting the right side into the input. */
#ifndef FINECOV_COMPILE_CRITERIA_ARITHMETIC_H
#define FINECOV_COMPILE_CRITERIA_ARITHMETIC_H

#include "compile/criteria/uses.h"
#include "label/label.h"

/* `x++` is `x + 1`, and `-x` is `0 - x`. */
struct arithmetic {
    struct arena *arena;
    enum operation operation;
    const struct predicate *left, *right;
};

/* Vectors and _BitInt count, so that leaving them out is counted. */
bool arithmetic_has_integer_operands(const struct node *node);

/* Whether the node is + - * / % << >>, a store with one of those, or a negation, of integers. */
bool arithmetic_is_at(const struct node *node);

/* For such a node, or another compound assignment, whose operands have at most 64 bits. */
struct arithmetic arithmetic_of(struct arena *arena, const struct node *node);

/* The rest is for + - * and <<. */
bool arithmetic_can_grow(const struct arithmetic *arithmetic);

/* Whether a result outside its type is a fault: it is signed, or it goes into a length. */
bool arithmetic_must_fit(const struct arithmetic *arithmetic, struct uses *uses, const struct node *node);

/* The bound lies in the type: the first is at least 0, and the second at most 0. These are exact at the
 * type's limits. Within them, they may be false for a result that has wrapped. */
const struct predicate *arithmetic_above(const struct arithmetic *arithmetic, wide bound);
const struct predicate *arithmetic_below(const struct arithmetic *arithmetic, wide bound);

#endif
