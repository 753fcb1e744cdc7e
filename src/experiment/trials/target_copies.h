/* What the trials of a target start from: copies of its seeds and its tree, and files that are read where
 * they lie. Digests of them keep trials of different things apart. */
#ifndef FINECOV_EXPERIMENT_TRIALS_TARGET_COPIES_H
#define FINECOV_EXPERIMENT_TRIALS_TARGET_COPIES_H

#include "experiment/trials/task.h"

/* Makes the copies anew for each target that has no results yet. Fails if one that has results has changed.
 * No task may be running. */
bool target_copies_update(const struct experiment *experiment, struct error *error);

/* As target_copies_update left it: of the target, or of the files that this arm reads where they lie. */
const char *target_copies_digest(const struct experiment *experiment, const struct section *target,
                                 const struct arm *arm);

/* Fails if those files of the task's arm have changed since. */
bool target_copies_check(const struct experiment *experiment, struct task task, struct error *error);

#endif
