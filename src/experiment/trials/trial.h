/* The fuzzing of one trial: a campaign whose clock starts once its builds are there. */
#ifndef FINECOV_EXPERIMENT_TRIALS_TRIAL_H
#define FINECOV_EXPERIMENT_TRIALS_TRIAL_H

#include "fuzz/campaign/campaign.h"

/* What a trial did with its time. */
struct trial_account {
    int64_t start_ms; /* since 1970 */
    int64_t elapsed_ms, cpu_ms, labelled_ms, overhead_ms;
    int64_t executions, rounds;
};

/* For a campaign that `only_fuzzes`. An interrupt is a failure. */
bool trial_fuzz(struct arena *arena, const struct campaign *campaign, struct trial_account *account,
                struct error *error);

#endif
