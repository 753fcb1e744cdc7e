/* Integers of at most 64 bits as mathematical values, and intervals of them. Arithmetic wraps. */
#ifndef FINECOV_COMPILE_PRUNE_BOUNDS_H
#define FINECOV_COMPILE_PRUNE_BOUNDS_H

#include "label/syntax/tree.h"

struct sort {
    uint8_t bits; /* 0 for a type that is not reasoned about */
    bool is_signed;
};

#define TRUTH_SORT ((struct sort){1, false})

/* Empty if `low` is above `high`. */
struct bounds {
    wide low, high;
};

/* A pointer counts as 64 bits, and a _Bool as the byte that holds it. */
struct sort sort_of(struct type type);
bool sort_equals(struct sort one, struct sort other);
wide sort_wrap(struct sort sort, wide value);

/* `sort` is that of the operands. The only comparisons are < and ==. A division by zero or a shift out of
 * range gives what it gives in SMT-LIB, so that Z3 agrees. */
wide sort_apply(struct sort sort, wide left, enum operation operation, wide right);

struct bounds bounds_of_sort(struct sort sort);
struct bounds bounds_exactly(wide value);
struct bounds bounds_hull(struct bounds one, struct bounds other);
struct bounds bounds_meet(struct bounds one, struct bounds other);
bool bounds_are(struct bounds bounds, wide value);
bool bounds_contain(struct bounds bounds, wide value);
bool bounds_within(struct bounds inner, struct bounds outer);

/* Bounds on the values once they are converted to the sort. */
struct bounds bounds_wrap(struct sort sort, struct bounds bounds);

/* Bounds on the result before it wraps. bounds_wrap of them holds whatever sort_apply can give. */
struct bounds bounds_apply(struct sort sort, struct bounds left, enum operation operation,
                           struct bounds right);

/* Whether C defines the operation for all these operands. */
bool bounds_define(struct sort sort, struct bounds left, enum operation operation, struct bounds right);

#endif
