/* Blockers, near misses and code without labels, for the terminal. Each part starts with an empty line, and
 * is left out if it has nothing to say. `most` limits each list. */
#ifndef FINECOV_COVERAGE_REPORT_ADVICE_TEXT_H
#define FINECOV_COVERAGE_REPORT_ADVICE_TEXT_H

#include "coverage/advice/advice.h"

#include <stdio.h>

void advice_print_blockers(struct arena *arena, const struct advice *advice, size_t most);
void advice_print_unreachables(struct arena *arena, const struct advice *advice, size_t most);
void advice_print_misses(struct arena *arena, const struct advice *advice, size_t most);
void advice_print_lines(struct arena *arena, const struct advice *advice);

/* Warnings go to standard error, whatever the stream. */
void advice_print_gaps(struct arena *arena, const struct gaps *gaps, size_t most, FILE *stream);
void advice_print_unmeasured(const struct gaps *gaps);

/* The little that a command prints as it ends. */
void advice_print_brief(struct arena *arena, const struct advice *advice);

#endif
