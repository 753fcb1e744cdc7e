/* A folder for a program to run in, which looks to it like the user's own. */
#ifndef FINECOV_FUZZ_BUILDS_RUN_FOLDER_H
#define FINECOV_FUZZ_BUILDS_RUN_FOLDER_H

#include "base/error.h"

/* Makes, below `top`, a folder with the path of `home`, which is absolute, and returns it; NULL on an error.
 * It has copies of what is in `home`, nearest first, up to 2,000 files and 32 MiB, and links to the rest. The
 * folders above it have links to all that is in theirs. */
const char *run_folder_make(struct arena *arena, const char *home, const char *top, struct error *error);

#endif
