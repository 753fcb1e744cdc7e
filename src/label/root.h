/* The default of FINECOV_ROOT. It depends on where the source is, never on where it is built. */
#ifndef FINECOV_LABEL_ROOT_H
#define FINECOV_LABEL_ROOT_H

#include "base/list.h"

/* The nearest folder above the source file that is the top of a project (it holds .git, .hg, configure or
 * configure.ac); else the highest of the nearest run of folders with a build file; else the file's own
 * folder. */
const char *root_find(struct arena *arena, const char *source_path);

/* For sources that are given together: NULL if they have the same root, else the folder above all their
 * roots, so that two files of one name stay apart. */
const char *root_shared(struct arena *arena, string_list source_paths);

#endif
