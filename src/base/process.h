/* Child processes, and stopping cleanly on a signal. No shell is ever involved. */
#ifndef FINECOV_BASE_PROCESS_H
#define FINECOV_BASE_PROCESS_H

#include "base/error.h"
#include "base/list.h"

#include <stdint.h>
#include <sys/types.h>

struct process {
    string_list arguments;   /* the program, looked up in PATH, then its arguments */
    string_list environment; /* changes to ours: NAME=VALUE sets, NAME alone removes */
    const char *folder;      /* where it runs, and its relative paths start; NULL for ours */
    const char *input;       /* files for the standard streams; NULL inherits ours */
    const char *output;
    const char *errors;    /* may be the same as `output` */
    int passed, passed_as; /* one more descriptor, and its number in the child, unless that is 0 */
    bool has_own_group;    /* so that it can be killed with all that it started */
};

/* The path of the executable that a name stands for, or NULL. */
const char *process_find(struct arena *arena, const char *program);

/* All such paths, in the order of PATH. */
string_list process_find_all(struct arena *arena, const char *program);

bool process_start(const struct process *process, pid_t *child, struct error *error);

/* Waits for the end, and returns the status as waitpid gives it. An interrupt is passed on to the child,
 * which is killed if it does not end soon. */
int process_wait(pid_t child);

/* It still has to be waited for. */
bool process_has_ended(pid_t child);

/* One that poll reports once the child has ended, or -1 where the kernel has none to give. */
int process_descriptor(pid_t child);

/* Whether the child ends within the time. It still has to be waited for. An interrupt cuts the time short. */
bool process_ends_within(pid_t child, int64_t timeout_ms);

/* Seconds of processor time that a child cannot use up within this timeout. As a limit, it ends one that
 * would spin on after we are killed. */
int64_t process_most_seconds(int64_t timeout_ms);

/* process_start, then process_wait. */
bool process_run(const struct process *process, int *status, struct error *error);

enum { PROCESS_TIMED_OUT = -1 };

/* The same, but the child and all that it started are killed when it ends or its time is up. The status may
 * be PROCESS_TIMED_OUT. Fails on an interrupt. */
bool process_run_within(const struct process *process, int64_t timeout_ms, int *status, struct error *error);

/* The same for a tool that should end by itself, so that running out of time is an error. */
bool process_run_tool(const struct process *process, int64_t timeout_ms, int *status, struct error *error);

/* Enough for a tool that usually takes a second. */
enum { PROCESS_TOOL_MS = 120000 };

/* The status as a shell gives it: the exit code, or 128 plus the signal. */
int process_exit_code(int status);

/* From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE are only noted, unless they were being ignored. */
void interrupt_catch(void);
bool interrupt_is_pending(void);
void interrupt_forget(void);

/* Also one that was forgotten. */
bool interrupt_has_come(void);

/* If a signal was noted, ends the program by it. Call after cleaning up. */
void interrupt_deliver(void);

/* A monotonic clock. */
int64_t clock_ms(void);

/* Since 1970, as files have it. */
int64_t clock_date_ms(void);

/* Processor time: ours, and that of the children that have been waited for. */
int64_t clock_cpu_ms(void);

#endif
