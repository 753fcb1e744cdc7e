/* Turns a plan's target and arm into a campaign. Paths are taken from the current folder, which must be the
 * plan's. */
#ifndef FINECOV_EXPERIMENT_TRIALS_SETUP_H
#define FINECOV_EXPERIMENT_TRIALS_SETUP_H

#include "experiment/trials/task.h"
#include "fuzz/campaign/campaign.h"

/* As the experiment's `read_campaign`, for the task's own process: from the target's copies, with shared
 * builds, and with no labels on oracles. */
bool setup_enter(const struct experiment *experiment, struct task task, struct campaign *campaign,
                 struct error *error);

/* Finds the mistakes that plan_parse cannot see. Nothing is written, and `experiment->path` need not exist.
 */
bool setup_check(const struct experiment *experiment, struct error *error);

#endif
