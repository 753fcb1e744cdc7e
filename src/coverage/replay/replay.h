/* Measures a corpus, or a test suite, with a program that was built in measure mode. */
#ifndef FINECOV_COVERAGE_REPLAY_REPLAY_H
#define FINECOV_COVERAGE_REPLAY_REPLAY_H

#include "coverage/replay/runner.h"

struct replay {
    string_list
        command; /* @@ in an argument stands for the input's file; without it, the input is on stdin */
    struct run_conditions conditions;
    string_list inputs; /* at least one */
    int64_t timeout_ms;
    int64_t most_hanging_ms; /* as a pool has it */
    size_t jobs;
    int64_t deadline_ms; /* by clock_ms, or 0. Inputs that have not ended by then are left out */
    bool keeps_partial;  /* an interrupt is no failure if some inputs have run */
    /* If set, is shown each input that ends. */
    void (*observe)(void *context, const struct coverage *coverage, const struct runner *runner);
    void *context;

    size_t known_count;  /* set to how many inputs the coverage had already */
    bool is_partial;     /* set if that happened */
    bool is_other_build; /* set if what the coverage held was dropped, since it may be of another build */
};

/* `coverage` is zeroed, or holds an earlier result to add to. Fails if the program records no labels, or on
 * an interrupt. The inputs are never written to. */
bool replay_run(struct arena *arena, struct replay *replay, struct coverage *coverage, struct error *error);

/* Runs the command once as it is, and counts all that it starts as one input. */
bool replay_suite(struct arena *arena, string_list command, struct coverage *coverage, int *status,
                  struct error *error);

#endif
