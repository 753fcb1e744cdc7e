/* Runs tasks as Slurm job arrays. The nodes must see finecov, the plan's folder and ours at the same paths.
 */
#ifndef FINECOV_EXPERIMENT_LAUNCH_SLURM_H
#define FINECOV_EXPERIMENT_LAUNCH_SLURM_H

#include "experiment/trials/task.h"

/* The trials start once all the builds have succeeded. `jobs` limits how many of an array run at once, unless
 * it is 0. After a failure nothing stays in the queue. */
bool slurm_submit(const struct experiment *experiment, task_list builds, task_list trials, size_t jobs,
                  struct error *error);

/* Those of the last submission's jobs that are still waiting or running, separated by spaces; "" if none is.
 * Fails if Slurm cannot tell. */
bool slurm_list_queued(const struct experiment *experiment, const char **ids, struct error *error);

#endif
