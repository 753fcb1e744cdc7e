/* What one trial achieved: its result.json. Users keep these, so every format stays readable. */
#ifndef FINECOV_EXPERIMENT_TRIALS_RESULT_H
#define FINECOV_EXPERIMENT_TRIALS_RESULT_H

#include "experiment/trials/task.h"
#include "experiment/trials/trial.h"

struct criterion_result {
    const char *name;
    int64_t labels, infeasible, covered;
};

struct point {
    int64_t time_ms, count;
};

typedef LIST(struct point) point_list;

struct found_bug {
    const char *id, *name;
    int64_t time_ms; /* 0 if a seed has it */
    bool is_listed;  /* else it does not count */
};

struct result {
    uint64_t definition;
    const char *fuzzer, *strategy;
    /* These four are "" where they are not known. */
    const char *target_digest, *arm_digest; /* as in target_copies.h */
    const char *primary;                    /* as plan_primary gave it */
    const char *processor;
    int64_t random_seed;
    struct trial_account account;
    int64_t corpus, crashes, hangs, edges, labels;
    LIST(struct criterion_result) criteria;
    point_list curve; /* labels covered, wherever that changes */
    LIST(struct found_bug) bugs;
};

bool result_write(const char *path, const struct result *result, struct error *error);
bool result_read(struct arena *arena, const char *path, struct result *result, struct error *error);

/* Of a task that is done. Fails if the plan has changed since. */
bool result_of(const struct experiment *experiment, struct task task, struct result *result,
               struct error *error);

double result_metric(const struct result *result, enum metric metric);

#endif
