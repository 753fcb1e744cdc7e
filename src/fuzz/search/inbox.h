/* The file through which the jobs get their inputs and tokens. runtime/search/control.h has its format. */
#ifndef FINECOV_FUZZ_SEARCH_INBOX_H
#define FINECOV_FUZZ_SEARCH_INBOX_H

#include "base/error.h"
#include "search/control.h"

#include <stdio.h>

struct inbox {
    const char *path;
    FILE *file;
    uint64_t size; /* of the entries that are complete */
};

/* Empties the file. */
bool inbox_open(struct inbox *inbox, const char *path, struct error *error);
void inbox_close(struct inbox *inbox);

bool inbox_add(struct inbox *inbox, enum search_entry_kind kind, unsigned finder, const struct text *bytes,
               struct error *error);

/* An input that is too large for the engine is left out, with a note. */
bool inbox_add_file(struct inbox *inbox, const char *path, unsigned finder, struct error *error);

/* Points `bytes` to the next input among those that a job has saved. False if there is no whole one. */
bool inbox_next_saved(const struct text *saved, size_t *at, struct text *bytes);

/* Adds the entries that a job has saved, as far as they are whole. */
bool inbox_add_closest(struct inbox *inbox, const char *path, struct error *error);

#endif
