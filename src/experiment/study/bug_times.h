/* How long each arm takes to find each bug. A trial that has not found it counts as censored. */
#ifndef FINECOV_EXPERIMENT_STUDY_BUG_TIMES_H
#define FINECOV_EXPERIMENT_STUDY_BUG_TIMES_H

#include "experiment/study/document.h"
#include "experiment/study/study.h"

/* A short table for each target, and all of it as CSV. */
void bug_times_add(const struct study *study, struct document *document);

#endif
