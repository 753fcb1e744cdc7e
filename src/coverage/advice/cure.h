/* Guesses what would open a blocker, from what it tests, the values that were seen, and where those are set.
 */
#ifndef FINECOV_COVERAGE_ADVICE_CURE_H
#define FINECOV_COVERAGE_ADVICE_CURE_H

#include "coverage/advice/blockers.h"
#include "coverage/advice/values.h"

void cures_find(struct arena *arena, const struct graph *graph, const struct blockers *blockers);

const char *cure_name(enum cure_kind kind);

/* What the culprit's subject is compared with. False if that is not known. */
bool cure_needed_value(struct arena *arena, const struct culprit *culprit, struct operand *needed);

#endif
