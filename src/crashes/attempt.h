/* One run of a program on an input, to see how it fails. */
#ifndef FINECOV_CRASHES_ATTEMPT_H
#define FINECOV_CRASHES_ATTEMPT_H

#include "coverage/program.h"
#include "crashes/fault.h"

struct attempt {
    const struct program *program; /* with its folder */
    const char *scratch;           /* a folder for the input's copy and the program's messages */
    int64_t timeout_ms;
    bool detects_leaks;
    bool symbolizes; /* which takes many times as long */

    fault_list faults; /* also those that it survived */
    /* What would explain a crash: the first fault that harmed memory or killed it, or else a read out of
     * bounds. NULL if none.
     */
    const struct fault *culprit;
};

/* Fails on an interrupt. */
bool attempt_run(struct arena *arena, struct attempt *attempt, const struct text *input, struct error *error);

/* A line for sh that shows one of its faults again, with this file. */
const char *attempt_command(struct arena *arena, const struct attempt *attempt, const struct fault *fault,
                            const char *input_path);

#endif
