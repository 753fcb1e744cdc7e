/* Runs a program built in measure mode once for each input. */
#ifndef FINECOV_COVERAGE_REPLAY_H
#define FINECOV_COVERAGE_REPLAY_H

#include "base/error.h"
#include "coverage/coverage.h"

struct replay {
    string_list
        command;        /* @@ in an argument stands for the input's file; without it, the input is on stdin */
    string_list inputs; /* without any, the command runs once as it is, with no time limit */
    int64_t timeout_ms;
    int *status; /* gets the wait status of a command that runs without inputs */
};

/* Fails if the program records no labels, or on an interrupt. The inputs are never written to. */
bool replay_run(struct arena *arena, const struct replay *replay, struct coverage *coverage,
                struct error *error);

#endif
