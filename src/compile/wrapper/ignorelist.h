/* clang's sanitizer ignore lists. clang matches their `src:` patterns against the file that it really reads,
 * which for labelled code is ours, so the source would lose its exemptions. */
#ifndef FINECOV_COMPILE_WRAPPER_IGNORELIST_H
#define FINECOV_COMPILE_WRAPPER_IGNORELIST_H

#include "base/text.h"
#include "compile/compiler/call.h"

enum ignorelist_verdict {
    IGNORELIST_UNAFFECTED,
    IGNORELIST_NAMES_SOURCE, /* the labelled file needs the same entries */
    IGNORELIST_NAMES_HEADER, /* which is no file of its own after preprocessing */
};

/* For a source that is named, adds to `extra` a list with the same entries for the file `labelled`. */
enum ignorelist_verdict ignorelist_check(struct arena *arena, const struct call *call,
                                         const char *preprocessed, const char *labelled, struct text *extra);

#endif
