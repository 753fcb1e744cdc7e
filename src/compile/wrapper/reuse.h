/* In a campaign's builds, a call that would give what it gave in the last build gets that result again. */
#ifndef FINECOV_COMPILE_WRAPPER_REUSE_H
#define FINECOV_COMPILE_WRAPPER_REUSE_H

#include "base/error.h"
#include "compile/compiler/compiler.h"

/* Names the folder of results, which must be another for each compiler and each set of our variables. Each
 * result is a folder in it, which gets the time of its last use. */
#define REUSE_FOLDER_VARIABLE "__FINECOV_REUSE"

/* Names a file that gets the fingerprints of what each call has read. */
#define REUSE_LOG_VARIABLE "__FINECOV_READ"

/* That file has this line, the fingerprint of no file, if a call has compiled C. */
#define REUSE_COMPILED_C "0000000000000000 /dev/null/compiled-c\n"

bool reuse_applies(struct arena *arena, const struct compiler *compiler);

/* Unless there is a result, runs finecov-cc again with these arguments. The status is that of waitpid. */
bool reuse_run(struct arena *arena, const struct compiler *compiler, string_list arguments, int *status,
               struct error *error);

#endif
