/* How a run ends early, whichever way the program is run. */
#ifndef FINECOV_RUNTIME_RUN_H
#define FINECOV_RUNTIME_RUN_H

#include "shared.h"

#include <signal.h>

/* Call it once before any fork, so that what a crash needs is loaded. */
void run_prepare(void);

/* This process runs the inputs. `leave` is called once the outcome is noted, and may go on to the next run.
 * If it is NULL or returns, the process ends. */
void run_take_charge(void (*leave)(void));

/* False in a child that the program has forked. */
bool run_is_in_charge(void);

/* The first outcome of a run is the one that counts. */
void run_set_outcome(enum outcome outcome);

_Noreturn void run_end(enum outcome outcome);

/* `place` is an address in the function that was running. Its callers tell apart the bugs that show in one
 * helper. Crashes with one signature are otherwise taken to be alike. */
_Noreturn void run_end_at_label(uint32_t label, bool is_unconfirmed, const void *place);
_Noreturn void run_end_at_crash(uint64_t signature, const void *place);

/* For a process that ended with this wait status during a run. */
void run_note_status(int status, enum outcome if_exited);

/* Handles each signal of a crash that the program does not handle itself, even if the stack has overflowed.
 */
void run_catch_crashes(void (*handler)(int number, siginfo_t *details, void *context));

bool run_is_crash_signal(int number);
const char *run_signal_name(int number);

/* The process dies with its parent. */
void run_follow_parent(void);

#endif
