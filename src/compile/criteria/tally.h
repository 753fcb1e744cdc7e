/* How many candidates there were, and what became of them. */
#ifndef FINECOV_COMPILE_CRITERIA_TALLY_H
#define FINECOV_COMPILE_CRITERIA_TALLY_H

#include "base/json.h"
#include "label/criteria.h"
#include "label/syntax/skip.h"

struct criterion_tally {
    size_t candidates;
    size_t labelled; /* candidates that got a site */
    size_t capped;
    size_t labels; /* that were put in */
    size_t infeasible, retired;
    size_t skipped[SKIP_COUNT]; /* candidates; for SKIP_SANITIZER, single labels */
};

struct tally {
    struct criterion_tally criteria[CRITERION_COUNT];
    size_t skippable_conditions; /* of labelled decisions, that && or || may skip */
    size_t evaluated_conditions; /* those of them that are evaluated all the same, at least on some paths */
    size_t too_hot;              /* the retired labels that the budget dropped */
    size_t known, unknown;       /* labels that the frontier's coverage file has, and lacks */
};

void tally_add(struct tally *total, const struct tally *more);

/* The sum over all criteria. */
struct criterion_tally tally_total(const struct tally *tally);

/* An object with the count for each reason that has one. */
json_t *tally_skipped_json(const struct criterion_tally *tally);

#endif
