/* Runs tasks on this machine. */
#ifndef FINECOV_EXPERIMENT_LAUNCH_LOCAL_H
#define FINECOV_EXPERIMENT_LAUNCH_LOCAL_H

#include "experiment/trials/task.h"

/* In their order, with a line for each that ends. A failed trial does not stop the others, but a failed build
 * does. Fails then, and on an interrupt. */
bool local_run(const struct experiment *experiment, task_list tasks, size_t jobs, struct error *error);

#endif
