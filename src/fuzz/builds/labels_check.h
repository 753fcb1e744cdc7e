/* What the log of a build says of its labels. */
#ifndef FINECOV_FUZZ_BUILDS_LABELS_CHECK_H
#define FINECOV_FUZZ_BUILDS_LABELS_CHECK_H

#include "fuzz/builds/variant.h"

/* For a measuring or a search build: warns of files without labels, and fails if there are none at all. */
bool labels_check(struct arena *arena, const struct variant *variant, struct error *error);

/* How many of the `feasible` labels of the measured program a frontier's build keeps. */
size_t labels_count_frontier(const struct variant *variant, size_t feasible);

#endif
