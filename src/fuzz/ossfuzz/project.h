/* An OSS-Fuzz project as a target: its build.sh, and what its Dockerfile would put into $SRC. */
#ifndef FINECOV_FUZZ_OSSFUZZ_PROJECT_H
#define FINECOV_FUZZ_OSSFUZZ_PROJECT_H

#include "base/error.h"
#include "fuzz/builds/target.h"

/* `script` is build.sh or its folder, and `source` the checkout of the code. The target gets no program. */
bool project_read(struct arena *arena, const char *script, const char *source, struct target *target,
                  struct error *error);

#endif
