/* What other programs write, which may be huge, binary, or still growing. A missing file counts as empty. */
#ifndef FINECOV_BASE_LOGFILE_H
#define FINECOV_BASE_LOGFILE_H

#include "base/arena.h"

/* The last bytes as a string, with a space for each null byte. */
const char *logfile_end(struct arena *arena, const char *path, size_t most_bytes);

/* The last lines, without colour codes and blank lines, and short enough for an error. */
const char *logfile_tail(struct arena *arena, const char *path, size_t lines);

/* Frees the disk space of all but the first and the last mebibyte, where the file system can. */
void logfile_drop_middle(const char *path);

#endif
