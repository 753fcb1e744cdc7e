/* Copying a project, so that it can be built in another place. */
#ifndef FINECOV_FUZZ_BUILDS_TREE_H
#define FINECOV_FUZZ_BUILDS_TREE_H

#include "base/error.h"

/* Both paths are absolute and free of links. `from` may be one file, and what is at `to` is added to. Files
 * keep their times, except libraries, and links into the tree lead into the copy. Left out are .git, fuzzers'
 * folders, and what would keep a build from compiling anew: object files and build folders. Fails on an
 * interrupt. */
bool tree_copy(const char *from, const char *to, struct error *error);

/* A hash of the names, sizes and times of what would be copied, apart from logs and editors' own files. */
uint64_t tree_digest(const char *tree);

#endif
