/* Labels to C text. The original text is only ever added to, and stays on its lines. */
#ifndef FINECOV_COMPILE_REWRITE_REWRITE_H
#define FINECOV_COMPILE_REWRITE_REWRITE_H

#include "compile/outline/outline.h"

enum mode {
    MODE_GUIDE,   /* a branch for each label, for the fuzzer's own instrumentation to see */
    MODE_MEASURE, /* a store for each label, into a record that outlives the process */
    MODE_SEARCH,  /* a distance for each label, for the runtime in runtime/search */
    MODE_OFF
};

/* Whether `finecov cover` can measure a build. */
static inline bool mode_has_record(enum mode mode)
{
    return mode == MODE_MEASURE || mode == MODE_SEARCH;
}

struct rewrite_options {
    enum mode mode;
    bool checks_proofs; /* measure infeasible labels too */
    bool
        sets_once; /* in guide mode under afl-clang-fast, a label sets a place in the map, without a branch */
    bool is_for_people; /* each label on a line of its own, with a comment */
};

/* A file, and what goes into it. */
struct labelled {
    struct source source;
    struct dialect dialect;
    site_list sites;
    struct outline outline; /* only for a mode that has a record */
};

void rewrite_source(const struct labelled *labelled, struct rewrite_options options, struct text *output);

#endif
