/* What the shares of a report leave out: code without labels, and what was not measured. */
#ifndef FINECOV_COVERAGE_ADVICE_GAPS_H
#define FINECOV_COVERAGE_ADVICE_GAPS_H

#include "coverage/store/coverage.h"

/* A file or a function that got no labels. */
struct gap {
    const char *file;
    const char *function; /* NULL for the whole file */
    int64_t line;
    const char *reason, *meaning; /* a name of label/syntax/skip.h, or "file"; and the same in words */
};

/* Candidates that got no labels, in functions that have others. */
struct skipped_places {
    const char *reason, *meaning;
    size_t count;
};

struct gaps {
    LIST(struct gap) unlabelled; /* the files first */
    LIST(struct skipped_places) skipped;
    string_list unmatched;  /* lines of FINECOV_ALLOW */
    bool lacks_outline;     /* some or all of it was built by a finecov that recorded only labels */
    string_list unmeasured; /* sentences that say which parts need a new measurement */
};

struct gaps gaps_find(struct arena *arena, const struct coverage *coverage);

/* Such as "walk in a.c:3: libclang does not understand the function". */
const char *gap_words(struct arena *arena, const struct gap *gap);

/* The warning for a line of FINECOV_ALLOW that matches nothing. */
const char *gaps_words_for_unmatched(struct arena *arena, const char *pattern);

#endif
