/* Bounds on integer expressions, from types and constants alone. */
#ifndef FINECOV_LABEL_SYNTAX_RANGE_H
#define FINECOV_LABEL_SYNTAX_RANGE_H

#include "label/syntax/tree.h"

/* Whether the integer operator at this node is defined for all the values that its operands can have:
 * no signed overflow, no division by zero, no shift out of range. */
bool range_is_always_defined(const struct node *node);

/* Whether a comparison of integers always gives the same result. */
bool range_decides_comparison(const struct node *node);

/* Whether the expression's value is always at least 0 and less than the limit. */
bool range_is_below(const struct node *node, int64_t limit);

#endif
