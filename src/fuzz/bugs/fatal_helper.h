/* Telling a function that only ends the program for its caller from the one that found something wrong. */
#ifndef FINECOV_FUZZ_BUGS_FATAL_HELPER_H
#define FINECOV_FUZZ_BUGS_FATAL_HELPER_H

#include "base/arena.h"

#include <stdbool.h>

/* Whether a word of the name is such as "abort", "fatal" or "panic". */
bool fatal_helper_by_name(const char *function);

/* Whether, in this source, the function comes to the call on this line without a test of its own: none but of
 * a bare argument or global, as in `if (!ok)`. A function that does nothing but check a name against zero has
 * none either. `callee` is NULL if the call is one of the C library. */
bool fatal_helper_by_source(struct arena *arena, const char *source, const char *function, long line,
                            const char *callee);

#endif
