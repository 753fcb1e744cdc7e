/* Finds the labels that no run can cover, those that every run which reaches them covers, and those that are
 * equivalent. docs/reference.md says what a proof may rest on. */
#ifndef FINECOV_COMPILE_PRUNE_PRUNE_H
#define FINECOV_COMPILE_PRUNE_PRUNE_H

#include "label/label.h"

struct prune_options {
    const char *cache;  /* the folder for the solver's answers, or NULL */
    const char *source; /* see proofs_open */
    bool wants_reasons;
};

/* Sets `is_infeasible`, `reason`, `always_holds` and `twin` of the labels. */
void prune_sites(struct arena *arena, const struct source *source, function_list functions, site_list sites,
                 const struct prune_options *options);

#endif
