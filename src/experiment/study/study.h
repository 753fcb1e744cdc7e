/* The results of an experiment so far, by target and arm, with their comparisons. */
#ifndef FINECOV_EXPERIMENT_STUDY_STUDY_H
#define FINECOV_EXPERIMENT_STUDY_STUDY_H

#include "experiment/study/statistics.h"
#include "experiment/trials/result.h"

struct trial {
    struct task task;
    enum task_state state;
    struct result result; /* if it is done */
};

struct comparison {
    bool is_made; /* both arms have a trial that is done */
    double a12, p;
    double corrected_p; /* for one that is not primary, the same as p */
    bool is_hopeless;   /* no outcome of that many trials could show a difference */
};

/* One arm on one target. */
struct cell {
    const struct section *target;
    const struct arm *arm;
    const struct cell *baseline; /* or NULL */
    LIST(struct trial) trials;
    size_t counts[TASK_STATE_COUNT];
    /* The rest is of the trials that are done, and is zero if none is. */
    LIST(const struct result *) results;
    number_sample samples[METRIC_COUNT];
    struct description descriptions[METRIC_COUNT];
    struct comparison comparisons[METRIC_COUNT];
};

typedef LIST(struct cell) cell_list;

struct study {
    struct arena *arena;
    const struct experiment *experiment;
    cell_list cells; /* target after target */
    size_t counts[TASK_STATE_COUNT];
    size_t trial_count;
};

bool study_read(const struct experiment *experiment, struct study *study, struct error *error);

/* The cells of one target. */
cell_list study_cells(const struct study *study, const struct section *target);

/* In words. Only a primary comparison gives a conclusion. */
const char *study_verdict(const struct cell *cell, enum metric metric);

/* A sentence if the plan names no primary comparison, or has too few trials for one; else NULL. */
const char *study_warn_of_power(struct arena *arena, const struct plan *plan);

#endif
