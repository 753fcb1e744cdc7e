/* What can be told of the user's program before it runs. */
#ifndef FINECOV_COVERAGE_PROGRAM_H
#define FINECOV_COVERAGE_PROGRAM_H

#include "base/error.h"
#include "base/list.h"

#include <stdint.h>

/* What runtime/driver.c prints once it has run all its files, and the harness has not ended the process. */
#define PROGRAM_DRIVER_END "finecov's driver has run each file"

struct program {
    string_list command; /* with what a harness needs added */
    const char *path;
    const char *folder;      /* where it runs; NULL for ours */
    string_list environment; /* NAME=VALUE, added to ours */
    bool takes_file;
    bool is_harness;     /* its main is a driver for LLVMFuzzerTestOneInput */
    bool says_when_done; /* that driver tells whether it has run all its files */
    uint64_t build;      /* a hash of its file and its arguments */
};

/* Refuses a program that is missing, and, unless it is a test suite, a script that libtool left in its place.
 */
bool program_inspect(struct arena *arena, string_list command, bool is_suite, struct program *program,
                     struct error *error);

/* Whether any of the words has @@. */
bool program_takes_file(string_list words);

/* The command, with the path for each @@ in its arguments. */
string_list program_with_input(struct arena *arena, string_list command, const char *path);

#endif
