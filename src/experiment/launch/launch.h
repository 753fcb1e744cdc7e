/* finecov experiment run: checks the plan, and has the tasks that are left done here or by Slurm. */
#ifndef FINECOV_EXPERIMENT_LAUNCH_LAUNCH_H
#define FINECOV_EXPERIMENT_LAUNCH_LAUNCH_H

#include "experiment/trials/experiment.h"

struct launch {
    const char *folder;
    size_t jobs; /* 0 for as many as there is room for */
    bool uses_slurm;
    campaign_reader *read_campaign;
};

/* Changes to the plan's folder. Failed trials are no failure of this. */
bool launch_run(struct arena *arena, const struct plan *plan, struct launch launch,
                struct experiment *experiment, struct error *error);

#endif
