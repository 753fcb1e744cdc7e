/* The way from one preprocessed C file to its labels. */
#ifndef FINECOV_COMPILE_UNIT_UNIT_H
#define FINECOV_COMPILE_UNIT_UNIT_H

#include "compile/criteria/tally.h"
#include "compile/unit/settings.h"

struct unit {
    struct labelled labelled;
    struct tally tally;
    criteria_set criteria; /* those of the settings, or of the frontier's coverage file */
};

struct unit_input {
    const char *name;         /* of the source, for messages */
    const char *own_folder;   /* a temporary one that nobody else would remove, or NULL */
    const char *preprocessed; /* the file that `compiler -E -dD` wrote, in a temporary folder */
    string_list flags;        /* see dialect_detect */
    string_list compiler;     /* its program, which expands the macros of FINECOV_LABELS */
    const char *rejections;   /* the compiler's messages about an earlier attempt, or NULL */
    bool wants_reasons;       /* for infeasible labels. Measure mode always does */
};

enum unit_result {
    UNIT_LABELLED,
    UNIT_FALLBACK, /* the file as a whole cannot be labelled; the error has the reason, in one line */
    UNIT_FAILED
};

/* Also notes which patterns and requests match. If the parser crashes, the program ends with an error. */
enum unit_result unit_label(struct arena *arena, const struct unit_input *input, struct settings *settings,
                            struct unit *unit, struct error *error);

#endif
