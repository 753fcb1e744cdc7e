/* The script that shows a bug again, and the copy of the build that it runs. The script finds both by its own
 * path, so the campaign's folder may move and lose its work/. */
#ifndef FINECOV_FUZZ_BUGS_REPRODUCE_H
#define FINECOV_FUZZ_BUGS_REPRODUCE_H

#include "fuzz/bugs/attempt.h"
#include "fuzz/bugs/bug.h"

/* `fault` is one of the attempt's, or NULL. Sets the bug's `build`, in the arena. */
bool reproduce_write(struct arena *arena, const struct bugs *bugs, struct bug *bug,
                     const struct attempt *attempt, const struct fault *fault, struct error *error);

/* Removes the copies that no bug names. */
void reproduce_remove_unused(const struct bugs *bugs);

#endif
