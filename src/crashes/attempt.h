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

    bool has_crashed;  /* then the last fault is that of the crash */
    fault_list faults; /* also those that it survived */
};

/* Fails on an interrupt. */
bool attempt_run(struct arena *arena, struct attempt *attempt, const struct text *input, struct error *error);

/* A line for sh that does the same with this file. */
const char *attempt_command(struct arena *arena, const struct attempt *attempt, const char *input_path);

#endif
