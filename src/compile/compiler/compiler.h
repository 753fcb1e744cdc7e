/* Which real compiler a call is for. */
#ifndef FINECOV_COMPILE_COMPILER_COMPILER_H
#define FINECOV_COMPILE_COMPILER_COMPILER_H

#include "base/error.h"
#include "base/list.h"

/* Set for the real compiler, in case it leads back to us. */
#define COMPILER_NESTED_VARIABLE "FINECOV_NESTED"

struct compiler {
    string_list program;   /* its name or path, after those of launchers such as ccache */
    string_list arguments; /* the rest of the call */
    bool is_cxx_driver;
};

/* `arguments` are ours. If they start with a compiler, that is the one; else FINECOV_CC, or its default.
 * finecov-cc itself is never chosen, under whatever name it is on PATH. */
bool compiler_choose(struct arena *arena, string_list arguments, struct compiler *compiler,
                     struct error *error);

/* The same for a command that is given as one string, such as "ccache gcc -m32". */
bool compiler_named(struct arena *arena, const char *command, string_list arguments,
                    struct compiler *compiler, struct error *error);

/* Whether a call's first argument is a compiler, and not a flag or a file. */
bool compiler_is_named_by(struct arena *arena, const char *argument);

/* Whether NAME=VALUE may change what finecov-cc or a compiler behind it makes. */
bool compiler_reads_variable(const char *variable);

#endif
