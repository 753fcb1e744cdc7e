/* An experiment's folder. docs/reference.md describes the layout. */
#ifndef FINECOV_EXPERIMENT_TRIALS_EXPERIMENT_H
#define FINECOV_EXPERIMENT_TRIALS_EXPERIMENT_H

#include "experiment/plan/plan.h"

struct campaign;
struct experiment;
struct task;

/* Gives a task's campaign as the user wrote it, with the sources and seeds where they lie. Without an arm, it
 * is the campaign whose builds judge the trials. It sets the variables of the target and the arm, which the
 * caller restores. */
typedef bool campaign_reader(const struct experiment *experiment, struct task task, struct campaign *campaign,
                             struct error *error);

struct experiment {
    struct arena *arena;
    const struct plan *plan;
    const char *name; /* the folder as the user gave it */
    const char *path;
    uint32_t seed;
    campaign_reader *read_campaign; /* whoever is to run tasks sets it */
};

/* Creates the folder, unless it is an experiment's already. */
bool experiment_create(struct arena *arena, const struct plan *plan, const char *name,
                       struct experiment *experiment, struct error *error);
bool experiment_open(struct arena *arena, const struct plan *plan, const char *name,
                     struct experiment *experiment, struct error *error);

/* Whether `finecov experiment run` is at work in it. */
bool experiment_is_running(const struct experiment *experiment);

const char *experiment_path(const struct experiment *experiment, const char *name);

/* In what the trials of a target share. */
const char *experiment_target_path(const struct experiment *experiment, const struct section *target,
                                   const char *name);

#endif
