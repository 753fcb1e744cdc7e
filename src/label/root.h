/* The default of FINECOV_ROOT. It depends on where the source is, never on where it is built. */
#ifndef FINECOV_LABEL_ROOT_H
#define FINECOV_LABEL_ROOT_H

#include "base/arena.h"

/* The nearest folder above the source file that is the top of a project (it holds .git, .hg, configure or
 * configure.ac); else the highest of the nearest run of folders with a build file; else the file's own
 * folder. */
const char *root_find(struct arena *arena, const char *source_path);

#endif
