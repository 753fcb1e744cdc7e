/* Preprocessed text to trees. Nothing of libclang outlives the call. */
#ifndef FINECOV_COMPILE_PARSE_PARSE_H
#define FINECOV_COMPILE_PARSE_PARSE_H

#include "label/syntax/dialect.h"
#include "label/syntax/tree.h"

/* A function whose statements and expressions nest deeper than this is skipped. */
enum { PARSE_DEEPEST_TREE = 4000 };

/* One of libclang's errors. */
struct complaint {
    uint32_t token;
    const char *message;
};

typedef LIST(struct complaint) complaint_list;

struct parsed {
    function_list functions;
    global_list globals;
    complaint_list complaints;
};

/* Gives every function defined outside system headers, and those inside them for which `wants_header` (which
 * may be NULL) says so, with all facts filled in. A function that libclang cannot read has a skip reason on
 * its body. The globals are from the same files. */
bool parse_functions(struct arena *arena, const struct source *source, const struct dialect *dialect,
                     const bool *wants_header, struct parsed *parsed, struct error *error);

#endif
