/* The coverage file, a SQLite database. docs/reference.md describes its tables. */
#ifndef FINECOV_COVERAGE_STORE_STORE_H
#define FINECOV_COVERAGE_STORE_STORE_H

#include "base/error.h"
#include "coverage/store/coverage.h"

/* Whether the path is free or holds a coverage file that may be replaced, in a folder that can be written to.
 */
bool store_check_target(struct arena *arena, const char *path, struct error *error);

/* Replaces the file whole or not at all. */
bool store_write(const char *path, const struct coverage *coverage, struct error *error);

/* Keeps the file under its name with ".old" added, before it is replaced by something unrelated. */
bool store_keep_old(struct arena *arena, const char *path, struct error *error);

bool store_read(struct arena *arena, const char *path, struct coverage *coverage, struct error *error);

#endif
