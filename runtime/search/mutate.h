/* Random changes to an input. They know no format. */
#ifndef FINECOV_RUNTIME_MUTATE_H
#define FINECOV_RUNTIME_MUTATE_H

#include "shared.h"

/* Makes a few changes to the first `size` bytes of shared->candidate, and returns the new size. They are
 * mostly at the bytes that matter to the goal, if there is one, and near the change that made shared->base.
 * `visit` is how close the candidate comes to that goal. */
size_t mutate(size_t size, const struct goal *goal, struct visit visit);

#endif
