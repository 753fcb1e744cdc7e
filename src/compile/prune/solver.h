/* The only user of Z3. Its limit counts steps, not time, so a loaded machine gives the same answers. */
#ifndef FINECOV_COMPILE_PRUNE_SOLVER_H
#define FINECOV_COMPILE_PRUNE_SOLVER_H

#include "compile/prune/question.h"

struct solver;

struct solver *solver_new(struct arena *arena);
void solver_free(struct solver *solver);

struct answer solver_ask(struct solver *solver, const struct question *question);

/* Changes whenever an answer could: with Z3's version, and with the limit. */
uint64_t solver_version(void);

#endif
