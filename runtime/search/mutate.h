/* Random changes to an input. They know no format. */
#ifndef FINECOV_RUNTIME_MUTATE_H
#define FINECOV_RUNTIME_MUTATE_H

#include "shared.h"

/* Makes a few changes to the first `size` bytes of shared->candidate, and returns the new size. With a goal,
 * they are mostly at the bytes that move its distance. */
size_t mutate(size_t size, const struct goal *goal);

#endif
