/* Telling whether a run makes a system call, through the syscall user dispatch of Linux. Calls that leave
 * nothing behind, such as a write to standard error, do not count. */
#ifndef FINECOV_RUNTIME_CALLS_H
#define FINECOV_RUNTIME_CALLS_H

#include <stdbool.h>

/* For this thread. False if the kernel or the processor cannot do it; then nothing may be watched. */
bool calls_prepare(void (*before_call)(void));

/* Watching stops by itself at the first call, after `before_call` has run in a signal handler. */
void calls_watch(void);

/* Returns whether a call was made since watching began. */
bool calls_stop_watching(void);

#endif
