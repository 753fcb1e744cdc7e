/* Labels or bugs over the time of a trial. */
#ifndef FINECOV_EXPERIMENT_STUDY_CHART_H
#define FINECOV_EXPERIMENT_STUDY_CHART_H

#include "base/table.h"
#include "experiment/study/study.h"

/* An SVG with each arm's median, in a band from its least to its most. NULL if no trial is done. Adds the
 * same to the table: target, arm, what is counted, seconds, least, median and most. */
const char *chart_draw(const struct study *study, const struct section *target, enum metric metric,
                       struct table *points);

#endif
