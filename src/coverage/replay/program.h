/* What can be told of the user's program before it runs. */
#ifndef FINECOV_COVERAGE_REPLAY_PROGRAM_H
#define FINECOV_COVERAGE_REPLAY_PROGRAM_H

#include "base/error.h"
#include "base/list.h"

#include <stdint.h>

/* What runtime/fuzz/driver.c prints once it has run all its files, and the harness has not ended the process.
 */
#define PROGRAM_DRIVER_END "finecov's driver has run each file"

/* How a program is to be run, beside its command. */
struct run_conditions {
    const char *folder;      /* where it runs; NULL for ours */
    string_list environment; /* NAME=VALUE, added to ours */
    const char *extension;   /* with its dot, for an input's file that has none of its own; or NULL */
    int64_t startup_ms; /* that each new process may take on top of the time for its input; 0 if not known */
};

struct program {
    string_list command; /* with what a harness needs added */
    const char *path;
    struct run_conditions conditions;
    bool takes_file;
    bool is_harness;     /* its main is a driver for LLVMFuzzerTestOneInput */
    bool says_when_done; /* that driver tells whether it has run all its files */
    bool has_afl_runtime;
    uint64_t build; /* a hash of its file and its arguments */
};

/* Refuses a program that is missing, and, unless it is a test suite, a script that libtool left in its place.
 */
bool program_inspect(struct arena *arena, string_list command, bool is_suite, struct program *program,
                     struct error *error);

/* Sets `startup_ms`, unless it is known. A harness sets itself up once for all inputs, so it is run on an
 * empty one to see how long that takes. For a program with main, nothing tells its start from its work. */
bool program_time_startup(struct program *program, struct error *error);

/* The changes to our environment that it runs with. */
string_list program_environment(struct arena *arena, const struct program *program);

/* The name for the copy of an input that the program gets. */
const char *program_input_name(struct arena *arena, const struct program *program);

/* Whether any of the words has @@. */
bool program_takes_file(string_list words);

const char *program_word_with_input(struct arena *arena, const char *word, const char *path);

/* The command, with the path for each @@ in its arguments. */
string_list program_with_input(struct arena *arena, string_list command, const char *path);

#endif
