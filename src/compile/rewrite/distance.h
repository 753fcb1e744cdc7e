/* Distances as C: an unsigned long that is 0 exactly when a predicate is true. Like the code of code.h, it
 * cannot trap or raise a flag. It calls the functions of runtime/search/prelude.c. */
#ifndef FINECOV_COMPILE_REWRITE_DISTANCE_H
#define FINECOV_COMPILE_REWRITE_DISTANCE_H

#include "label/predicate.h"

#define DISTANCE_FAR "(1ul << __FINECOV_FAR_SHIFT)"

/* `names` are those of code_add_predicate. `gaps` has, for each state and for an operand that is a truth, how
 * far it is from the opposite. */
const char *distance_of_predicate(struct arena *arena, const struct predicate *predicate,
                                  const char *const *names, const char *const *gaps);

/* How far `left OPERATION right` is from being true, given that it is false. Both sides have the type. */
const char *distance_of_comparison(struct arena *arena, const char *left, enum operation operation,
                                   const char *right, struct type type);

#endif
