/* The pieces of an experiment's work, and how far each has come. */
#ifndef FINECOV_EXPERIMENT_TRIALS_TASK_H
#define FINECOV_EXPERIMENT_TRIALS_TASK_H

#include "experiment/trials/experiment.h"

/* One process's work: a trial, or the builds for an arm's trials on a target. */
struct task {
    const struct section *target;
    const struct arm *arm; /* NULL for the builds that judge the target's trials */
    size_t number;         /* of the trial, counting from 1; 0 for builds */
};

typedef LIST(struct task) task_list;

enum task_state { TASK_WAITING, TASK_RUNNING, TASK_FAILED, TASK_DONE, TASK_STATE_COUNT };

/* Target after target. Each arm has its nth trial before any has its next, and their order rotates. */
task_list experiment_trials(const struct experiment *experiment);

/* Those that these trials need. */
task_list experiment_builds(const struct experiment *experiment, task_list trials);

const char *task_path(const struct experiment *experiment, struct task task, const char *name);
const char *task_title(struct arena *arena, struct task task);
enum task_state task_state(const struct experiment *experiment, struct task task);
const char *task_state_name(enum task_state state);

/* Why it failed, with the cure on a later line; "" if it did not. */
const char *task_failure(const struct experiment *experiment, struct task task);
void task_set_failure(const struct experiment *experiment, struct task task, const char *message);

/* Makes a failed task wait again, and counts that. */
void task_retry(const struct experiment *experiment, struct task task);
size_t task_retries(const struct experiment *experiment, struct task task);

/* The same for all arms. */
uint32_t task_random_seed(const struct experiment *experiment, struct task task);

/* Differs if the plan now asks for another kind of trial. */
uint64_t task_definition(const struct experiment *experiment, struct task task);

/* The command that does the task, from the plan's folder and by the copy of the plan in ours. */
string_list task_command(const struct experiment *experiment, struct task task);

/* From the operands of that command. */
bool task_find(const struct plan *plan, string_list words, struct task *task, struct error *error);

#endif
