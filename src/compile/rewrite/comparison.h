/* What a condition compares, from which its distance to the opposite outcome follows. */
#ifndef FINECOV_COMPILE_REWRITE_COMPARISON_H
#define FINECOV_COMPILE_REWRITE_COMPARISON_H

#include "label/library.h"
#include "label/syntax/dialect.h"

enum { COMPARISON_MOST_OPERANDS = LIBRARY_MOST_PARAMETERS };

struct comparison {
    /* Two numbers, or one that is tested against zero, or the arguments of `function`. There are none if the
     * condition has no measure, as a test for a null pointer has none. */
    uint32_t count;
    const struct node *operands[COMPARISON_MOST_OPERANDS];
    struct type types[COMPARISON_MOST_OPERANDS];
    enum operation operation;
    const struct library_function *function; /* memcmp or its kin, whose result is tested against zero */
};

struct comparison comparison_of(const struct node *condition, const struct dialect *dialect);

/* Whether the distance to this outcome depends on the operands. */
bool comparison_has_measure(const struct comparison *comparison, bool outcome);

/* Whether its operands are kept as numbers: see operands.h. */
bool comparison_has_numbers(const struct comparison *comparison);

/* C for how far the condition is from this outcome, given that it has the other. `values` are C for the
 * operands. */
const char *comparison_distance(struct arena *arena, const struct comparison *comparison, bool outcome,
                                const char *const *values);

#endif
