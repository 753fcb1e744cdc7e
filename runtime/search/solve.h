/* Steps that aim at one label's distance, starting from shared->base. */
#ifndef FINECOV_RUNTIME_SOLVE_H
#define FINECOV_RUNTIME_SOLVE_H

#include "shared.h"

/* Tries each way in turn, until the label is true or the time is up. `distance` is that of the base. */
void solve(uint32_t label, uint64_t distance, uint64_t end_ns);

/* For a watched label that compares bytes: where the base has one side, tries the other. */
void solve_compared(uint32_t label);

#endif
