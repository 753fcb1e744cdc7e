/* Long-running children that never outlive us, not even if we are killed.
 *
 * A supervisor is a fork of ours that stands between us and the child. It ends, with the child's exit code,
 * once all that the child started is gone too. Until then it holds our flock locks. */
#ifndef FINECOV_BASE_SUPERVISOR_H
#define FINECOV_BASE_SUPERVISOR_H

#include "base/process.h"

/* The process must have a file for its errors, which is where a failure to start it shows. */
bool supervisor_start(const struct process *process, pid_t *supervisor, struct error *error);

/* Stops the child for this long. The supervisor lets it go on, whatever we are doing by then. */
void supervisor_pause(pid_t supervisor, int duration_ms);

/* The child gets SIGTERM, and a few seconds later SIGKILL. */
void supervisor_ask_to_stop(pid_t supervisor);

/* Returns the child's exit code, as a shell gives it. */
int supervisor_wait(pid_t supervisor);

/* The same, but the child is stopped by an interrupt or when its time is up. The result may then be
 * PROCESS_TIMED_OUT. */
int supervisor_await(pid_t supervisor, int64_t timeout_ms);

#endif
