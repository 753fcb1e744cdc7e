/* The user's files as they were written. Preprocessed text no longer shows where macros were used. */
#ifndef FINECOV_LABEL_SYNTAX_ORIGINAL_H
#define FINECOV_LABEL_SYNTAX_ORIGINAL_H

#include "label/syntax/source.h"

struct original {
    const char *text;
    LIST(struct token) tokens; /* none if the file cannot be read */
};

/* Empty when only `arena` and `source` are set. */
struct originals {
    struct arena *arena;
    const struct source *source;
    struct original *files;
};

/* Reads the file the first time that it is asked for. */
const struct original *original_of(struct originals *originals, uint32_t file);

/* The last token of the invocation that starts at this one. */
size_t original_invocation_end(const struct original *original, size_t name);

/* The tokens that start on this line. */
struct span original_line(const struct original *original, uint32_t line);

#endif
