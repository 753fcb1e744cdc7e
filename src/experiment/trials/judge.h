/* Counts what a trial has found, on builds that are the same for all arms and after its time is over. */
#ifndef FINECOV_EXPERIMENT_TRIALS_JUDGE_H
#define FINECOV_EXPERIMENT_TRIALS_JUDGE_H

#include "experiment/trials/result.h"

/* Makes those builds, and tries them on the seeds. The task has no arm. */
bool judge_prepare(const struct experiment *experiment, struct task task, struct error *error);

/* Fills in the counts of a result that has its account. */
bool judge_trial(const struct experiment *experiment, struct task task, struct result *result,
                 struct error *error);

#endif
