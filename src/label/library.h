/* What we know of the functions of the C library that take buffers. */
#ifndef FINECOV_LABEL_LIBRARY_H
#define FINECOV_LABEL_LIBRARY_H

#include "label/syntax/tree.h"

enum { LIBRARY_MOST_BUFFERS = 2, LIBRARY_MOST_PARAMETERS = 4 };

struct buffer {
    uint32_t argument; /* counting from 1 */
    /* C for the number of bytes that the call accesses. $1 to $4 are the arguments, $0 is the result, and the
     * functions are those of runtime/search/prelude.c. */
    const char *length;
    bool is_written;
};

struct library_function {
    const char *name;
    const char *parameters; /* `p` for each pointer and `n` for each integer, as far as they matter */
    struct buffer buffers[LIBRARY_MOST_BUFFERS];
    bool compares, stops_at_null, ignores_case; /* as memcmp, strcmp and strcasecmp do */
    bool finds; /* it looks for its second string within the first, as strstr does */
};

/* The function that the node calls, or NULL. */
const struct library_function *library_called(const struct node *node);

#endif
