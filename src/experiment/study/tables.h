/* The tables of an experiment's report. What is not known is left empty, and is never a zero. */
#ifndef FINECOV_EXPERIMENT_STUDY_TABLES_H
#define FINECOV_EXPERIMENT_STUDY_TABLES_H

#include "base/table.h"
#include "experiment/study/study.h"

/* Starts a row with the names of the target and the arm. */
void tables_start_row(struct table *table, const struct cell *cell);

/* The median of everything. */
struct table tables_gist(const struct study *study);

struct table tables_primary(const struct study *study);
struct table tables_progress(const struct study *study);
struct table tables_trials(const struct study *study);

/* How many labels each target has, and how many each arm covers on average. */
struct table tables_criteria(const struct study *study);
struct table tables_covered_criteria(const struct study *study);

/* Minimum, mean and maximum, with their differences from the baseline's. */
struct table tables_range(const struct study *study, enum metric metric);

/* Medians with their intervals, and each arm against its baseline. */
struct table tables_medians(const struct study *study, enum metric metric);

#endif
