/* FINECOV_FRONTIER: retires the labels that a corpus covers commonly, and those that would cost too much. */
#ifndef FINECOV_COMPILE_SELECT_FRONTIER_H
#define FINECOV_COMPILE_SELECT_FRONTIER_H

#include "base/error.h"
#include "label/criteria.h"
#include "label/label.h"

struct frontier_options {
    const char *path;      /* of a coverage file, or NULL */
    double rare_percent;   /* a label that more of the inputs cover is common */
    double budget_percent; /* of the runs of all sites, that the sites which keep labels may have */
    bool drops_unreached;
};

/* Replaces `criteria` by those that the coverage file was measured with. */
bool frontier_criteria(struct arena *arena, const struct frontier_options *options, criteria_set *criteria,
                       struct error *error);

/* Sets `standing` on each label that is not infeasible. */
bool frontier_apply(struct arena *arena, const struct frontier_options *options, site_list sites,
                    struct error *error);

#endif
