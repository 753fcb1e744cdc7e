/* Finding the inputs of a corpus. */
#ifndef FINECOV_COVERAGE_CORPUS_H
#define FINECOV_COVERAGE_CORPUS_H

#include "base/error.h"
#include "base/list.h"

/* Adds the file, or the files in and below the folder in sorted order, except hidden ones. From AFL++'s
 * output it takes the queue, the crashes and the hangs. */
bool corpus_add(struct arena *arena, const char *path, string_list *inputs, struct error *error);

#endif
