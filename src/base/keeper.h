/* Long-running children that never outlive us, not even if we are killed.
 *
 * A keeper is a fork of ours that stands between us and the child. It ends, with the child's exit code, once
 * all that the child started is gone too. Until then it holds our flock locks. */
#ifndef FINECOV_BASE_KEEPER_H
#define FINECOV_BASE_KEEPER_H

#include "base/process.h"

/* The process must have a file for its errors, which is where a failure to start it shows. */
bool keeper_start(const struct process *process, pid_t *keeper, struct error *error);

/* Stops the child for this long. The keeper lets it go on, whatever we are doing by then. */
void keeper_pause(pid_t keeper, int duration_ms);

/* The child gets SIGTERM, and a few seconds later SIGKILL. */
void keeper_ask_to_stop(pid_t keeper);

/* Returns the child's exit code, as a shell gives it. */
int keeper_wait(pid_t keeper);

/* The same, but the child is stopped by an interrupt or when its time is up. The result may then be
 * PROCESS_TIMED_OUT. */
int keeper_await(pid_t keeper, int64_t timeout_ms);

#endif
