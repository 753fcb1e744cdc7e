/* Runs the program on one input after another, without ever blocking on it.
 *
 * The first start offers the program a socket. A measuring build answers with an address
 * (runtime/measure/server.c), and we say "y" if forking it is as good as starting it. Then again and again it
 * forks, and sends the child's id and its wait status; each child waits for a "y" of its own. Anything else,
 * such as a script, is started anew for each input. */
#ifndef FINECOV_COVERAGE_REPLAY_RUNNER_H
#define FINECOV_COVERAGE_REPLAY_RUNNER_H

#include "coverage/replay/program.h"
#include "coverage/replay/record.h"

#include <poll.h>
#include <sys/types.h>

enum phase {
    PHASE_IDLE,
    PHASE_RUNNING,
    PHASE_LINGERING, /* the program has ended, and its children get a moment to end too */
    PHASE_DONE
};

struct runner {
    struct arena *arena;
    const struct program *program;
    const char *folder;
    const char *errors; /* where the program's standard error goes */
    struct record *record;
    int64_t timeout_ms;

    enum phase phase;
    int64_t input; /* its number */
    enum input_outcome outcome;
    struct trace before_fork, trace; /* both count for the input, once it is done */

    char input_path[4096];
    pid_t started; /* our own child, or 0 */
    pid_t group;   /* of the run, or 0 while it is not known */
    int socket, end;
    bool is_serving, cannot_serve;
    int64_t deadline_ms;
};

bool runner_open(struct runner *runner, const struct program *program, const char *folder, int64_t timeout_ms,
                 struct catalogue *catalogue, struct error *error);

/* The program gets a copy of the bytes, in a file with this extension. */
bool runner_start(struct runner *runner, int64_t input, const struct text *bytes, const char *extension,
                  struct error *error);

/* Fills in two descriptors to wait for, and returns how long to wait at most. */
int64_t runner_waits_for(const struct runner *runner, struct pollfd events[2]);

/* Acts on what poll found. Of a runner that is done, the caller takes the trace, and makes it idle again. */
bool runner_advance(struct runner *runner, const struct pollfd events[2], struct error *error);

/* Whether the process is alive, and descends from one of this runner's, in whatever group. */
bool runner_has_started(const struct runner *runner, pid_t process);

/* Kills what still runs. */
void runner_close(struct runner *runner);

#endif
