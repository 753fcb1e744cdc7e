/* Seeing the system calls of a run before they are made, through the syscall user dispatch of Linux. */
#ifndef FINECOV_RUNTIME_CALLS_H
#define FINECOV_RUNTIME_CALLS_H

#include <stdbool.h>

struct call {
    long number, arguments[6];
    long result;    /* as the kernel gives it, with errors negative */
    unsigned count; /* of the calls since watching began, this one included */
};

/* It is called in a signal handler. If it returns true it has made the call, and watching goes on. Otherwise
 * watching stops, and the program makes the call itself. */
typedef bool calls_handler(struct call *call);

/* For this thread. False if the kernel or the processor cannot do it; then nothing may be watched. */
bool calls_prepare(calls_handler *handler);

void calls_watch(void);

/* Returns whether watching had stopped already, or a handler was at work. */
bool calls_stop_watching(void);

/* These two are for handlers. The second makes the call only if it leaves nothing behind that a later run
 * could see, as a write to standard error does. */
void calls_make(struct call *call);
bool calls_make_if_harmless(struct call *call);

#endif
