/* Does one task, in a process of its own. */
#ifndef FINECOV_EXPERIMENT_TRIALS_PERFORM_H
#define FINECOV_EXPERIMENT_TRIALS_PERFORM_H

#include "experiment/trials/task.h"

/* Does nothing if it is done already. A failure is recorded; after an interrupt the task waits again. */
bool perform_task(const struct experiment *experiment, struct task task, struct error *error);

#endif
