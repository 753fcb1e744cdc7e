/* Puts the labels of FINECOV_LABELS before their statements, in the words of finecov.h. */
#ifndef FINECOV_COMPILE_USER_PLACEMENT_H
#define FINECOV_COMPILE_USER_PLACEMENT_H

#include "compile/criteria/tally.h"
#include "compile/parse/parse.h"
#include "compile/user/requests.h"

struct placement {
    const struct request *request;
    struct span statement;
    bool needs_braces;
    const char *predicate; /* with its macros expanded; the caller sets it */
    struct span inserted;  /* the tokens of the label, once it is put in */
};

struct placements {
    const struct requests *requests;
    LIST(struct placement) list; /* in the order of their statements */
};

/* Notes which requests match, and counts those that name a place in this file that can have no label. */
struct placements placements_find(struct arena *arena, const struct source *source, function_list functions,
                                  struct requests *requests, struct criterion_tally *tally);

/* After this, trees of the source are out of date. */
void placements_insert(struct arena *arena, struct placements *placements, struct source *source);

/* Given the new trees, refuses a predicate that does not compile or cannot be evaluated. */
bool placements_check(struct arena *arena, const struct placements *placements, const struct source *source,
                      function_list functions, complaint_list complaints, struct error *error);

#endif
