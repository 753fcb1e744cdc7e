/* Where a campaign builds and runs things. Compilers, makefiles, sanitizers and fuzzers each fail on some
 * character in a path, so such a campaign works in the user's cache, and `work` in its folder is a link to
 * there. */
#ifndef FINECOV_FUZZ_OUTPUT_WORK_FOLDER_H
#define FINECOV_FUZZ_OUTPUT_WORK_FOLDER_H

#include "base/error.h"

/* Creates it for the output folder, which is absolute, and returns its real path. NULL on an error. */
const char *work_folder_make(struct arena *arena, const char *output, struct error *error);

/* Whether every tool takes the path. */
bool work_folder_is_plain(const char *path);

#endif
