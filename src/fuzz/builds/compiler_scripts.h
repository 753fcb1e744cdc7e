/* Scripts with the names of compilers, which run finecov-cc with the settings of one build. First on PATH,
 * they also catch a build that ignores CC or clears its environment. */
#ifndef FINECOV_FUZZ_BUILDS_COMPILER_SCRIPTS_H
#define FINECOV_FUZZ_BUILDS_COMPILER_SCRIPTS_H

#include "base/error.h"
#include "base/list.h"

struct compiler_scripts {
    string_list compiler;    /* the real C compiler, with its flags */
    string_list last_flags;  /* that follow those of the call, and so win */
    string_list environment; /* NAME=VALUE sets, and NAME alone removes */
    const char *engine;      /* the flag or the archive that gives a harness its main */
    const char *linked;      /* an object to add to each program, or NULL */
};

/* Among the scripts are `cc` and `c++`. */
bool compiler_scripts_write(struct arena *arena, const char *folder, const struct compiler_scripts *scripts,
                            struct error *error);

#endif
