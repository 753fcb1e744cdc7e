/* The time limit of a run within a worker.
 *
 * Setting a timer would take longer than many a run. So a timer ticks all the time, and a run may last so
 * many ticks. But a tick would cut short a system call that waits, so a run that makes calls gets a timer of
 * its own. */
#ifndef FINECOV_RUNTIME_LIMIT_H
#define FINECOV_RUNTIME_LIMIT_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* A signal that programs seldom use. */
#define LIMIT_SIGNAL (SIGRTMAX - 3)

/* `expire` is called in a signal handler of this thread, also if the run has ended by then. */
void limit_prepare(void (*expire)(void));

/* If `is_without_calls`, limit_allow_calls must come before the run's first system call that a tick
 * would cut short. */
void limit_start(uint64_t limit_ns, bool is_without_calls);
void limit_allow_calls(void);

#endif
