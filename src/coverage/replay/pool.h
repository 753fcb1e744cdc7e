/* Runs inputs on several runners at once. */
#ifndef FINECOV_COVERAGE_REPLAY_POOL_H
#define FINECOV_COVERAGE_REPLAY_POOL_H

#include "coverage/replay/runner.h"

struct pool {
    const struct program *program;
    struct catalogue *catalogue;
    const char *folder; /* empty, and ours */
    const char *errors; /* for the program's standard error, or NULL */
    int64_t timeout_ms;
    /* Unless it is 0: once hangs have taken this long, an input gets only a few times as long as the slowest
     * that has ended. */
    int64_t most_hanging_ms;
    size_t jobs;
    int64_t deadline_ms; /* by clock_ms, or 0. Inputs that have not ended by then get no size */
    /* Called as each input ends, after its row has been filled in. May be NULL. */
    void (*finish)(void *context, const struct runner *runner);
    void *context;
};

typedef LIST(int64_t) number_list;

/* Runs the inputs of the coverage that have these numbers. Each gets its size as it ends, and one whose file
 * has gone gets none. */
bool pool_run(const struct pool *pool, number_list inputs, struct error *error);

#endif
