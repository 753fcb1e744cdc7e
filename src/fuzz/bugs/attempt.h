/* One run of a program on an input, to see how it fails. */
#ifndef FINECOV_FUZZ_BUGS_ATTEMPT_H
#define FINECOV_FUZZ_BUGS_ATTEMPT_H

#include "coverage/replay/program.h"
#include "fuzz/bugs/fault.h"

/* A build that inputs are tried on. */
struct subject {
    const char *name;
    struct program program;
    const char *root; /* the paths in its stacks are relative to this */
    const char *own;  /* its file, or a folder with that and all it needs; NULL if the build is the user's */
    const char *home; /* where a user would run it, if not in `own` */
    uint64_t digest;  /* another for each other build */
    /* What it can show: the names of its sanitizers, or "plain", "libfuzzer", "search" or "labels". */
    string_list detects;
    const char *limits;  /* as the user has set what its fuzzer takes for a bug, or NULL */
    int crash_exit_code; /* that its fuzzer takes for a crash, or 0 */
};

struct attempt {
    const struct subject *subject;
    struct symbols *symbols; /* its scratch folder gets the input's copy and the program's messages */
    string_list earlier;     /* for a harness: files that the same process runs before the input */
    int64_t timeout_ms;
    bool is_only_timed; /* a search build then keeps no track of where it is, and runs at full speed */

    fault_list faults; /* also those that it survived */
    /* What would explain a crash: the first fault that harmed memory or killed it, or else a read out of
     * bounds. NULL if none. */
    const struct fault *culprit;
    bool has_timed_out, has_run_all;
};

/* Fails on an interrupt. */
bool attempt_run(struct arena *arena, struct attempt *attempt, const struct text *input, struct error *error);

/* NAME=VALUE for each variable that makes the subject show this fault of the attempt to a user. */
string_list attempt_variables(struct arena *arena, const struct attempt *attempt, const struct fault *fault);

#endif
