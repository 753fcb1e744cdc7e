/* Labels one C file as finecov-cc would, without compiling it. */
#ifndef FINECOV_CLI_ANALYSIS_H
#define FINECOV_CLI_ANALYSIS_H

#include "compile/compiler/compiler.h"
#include "compile/unit/unit.h"

/* The compiler's arguments name the file. If the compiler rejects it, its messages go to standard error. For
 * a fallback, the error has the reason. */
enum unit_result analysis_run(struct arena *arena, const char *path, const struct compiler *compiler,
                              struct settings *settings, struct unit *unit, struct error *error);

/* The compiler of FINECOV_CC, with the arguments to compile this file. */
bool analysis_compiler(struct arena *arena, const char *path, string_list flags, struct compiler *compiler,
                       struct error *error);

#endif
