/* A tracefile as genhtml reads it. Each feasible label is a branch, and a line counts the inputs that reach
 * it. */
#ifndef FINECOV_REPORT_LCOV_H
#define FINECOV_REPORT_LCOV_H

#include "coverage/coverage.h"

#include <stdio.h>

/* Leaves out, with a warning, the files that genhtml could not open. */
void lcov_print(struct arena *arena, const struct coverage *coverage, FILE *stream);

#endif
