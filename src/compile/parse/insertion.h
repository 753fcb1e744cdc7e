/* Adds code to a source, as if it had stood on the lines of its neighbours. */
#ifndef FINECOV_COMPILE_PARSE_INSERTION_H
#define FINECOV_COMPILE_PARSE_INSERTION_H

#include "label/syntax/source.h"

struct insertion {
    uint32_t token; /* that it goes before, or after */
    bool is_after;
    const char *text;    /* without a line end */
    struct span *result; /* gets its tokens, or is NULL */
};

typedef LIST(struct insertion) insertion_list;

/* Those at one place keep their order. The source's `definitions` keep their old positions. */
void insertions_apply(struct arena *arena, insertion_list insertions, struct source *source);

#endif
