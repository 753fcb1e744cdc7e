#include "experiment/study/study.h"

static bool read_cell(const struct experiment *experiment, struct cell *cell, struct error *error)
{
    struct arena *arena = experiment->arena;
    for (size_t number = 1; number <= cell->arm->trials; number++) {
        struct trial trial = {.task = {cell->target, cell->arm, number}};
        trial.state = task_state(experiment, trial.task);
        if (trial.state == TASK_DONE && !result_of(experiment, trial.task, &trial.result, error))
            return false;
        cell->counts[trial.state]++;
        LIST_PUSH(arena, cell->trials, trial);
    }
    LIST_EACH (trial, cell->trials)
        if (trial->state == TASK_DONE)
            LIST_PUSH(arena, cell->results, &trial->result);
    for (enum metric metric = 0; metric < METRIC_COUNT && cell->results.count > 0; metric++) {
        LIST_EACH (result, cell->results)
            LIST_PUSH(arena, cell->samples[metric], result_metric(*result, metric));
        cell->descriptions[metric] = statistics_describe(cell->samples[metric]);
    }
    return true;
}

/* The least p of each primary comparison, if each arm has that many more trials than the plan gives it. */
static number_sample least_p_values(struct arena *arena, const struct plan *plan, size_t more)
{
    number_sample p_values = {0};
    LIST_EACH (target, plan->targets)
        LIST_EACH (arm, plan->arms)
            for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
                if (arm->is_primary[metric] && plan_trials(target, arm) > 0)
                    LIST_PUSH(arena, p_values,
                              statistics_least_p(arm->trials + more, arm->baseline->trials + more));
    statistics_holm(p_values);
    return p_values;
}

static size_t count_hopeless(number_sample least)
{
    size_t count = 0;
    LIST_EACH (p, least)
        count += *p > SIGNIFICANCE;
    return count;
}

const char *study_warn_of_power(struct arena *arena, const struct plan *plan)
{
    number_sample least = least_p_values(arena, plan, 0);
    if (least.count == 0)
        return plan->arms.count == 1
                   ? NULL
                   : "The plan names no primary comparison, so it can give no conclusion. Add a "
                     "line such as `primary = bugs` to an arm before it runs.";
    size_t more = 0;
    while (count_hopeless(least_p_values(arena, plan, more)) > 0)
        more++;
    if (more == 0)
        return NULL;
    return string_format(
        arena,
        "With so few trials, %zu of the %zu primary comparisons could never show a difference. "
        "Give each arm at least %zu more trial%s%s.",
        count_hopeless(least), least.count, more, more == 1 ? "" : "s",
        least.count > 1 ? ", or name fewer" : "");
}

static void compare(struct cell *cell, enum metric metric, double *least_p)
{
    struct comparison *comparison = &cell->comparisons[metric];
    *least_p = comparison->p = comparison->corrected_p = 1;
    comparison->is_made = cell->baseline && cell->results.count > 0 && cell->baseline->results.count > 0;
    if (!comparison->is_made)
        return;
    number_sample ours = cell->samples[metric], theirs = cell->baseline->samples[metric];
    comparison->a12 = statistics_a12(ours, theirs);
    comparison->p = comparison->corrected_p = statistics_mann_whitney(ours, theirs);
    *least_p = statistics_least_p(ours.count, theirs.count);
    comparison->is_hopeless = *least_p > SIGNIFICANCE;
}

/* A primary comparison that has no results yet still counts in the correction. */
static void compare_all(struct study *study)
{
    LIST(struct comparison *) primary = {0};
    number_sample p_values = {0}, least = {0};
    LIST_EACH (cell, study->cells) {
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
            double least_p = 1;
            compare(cell, metric, &least_p);
            if (!cell->arm->is_primary[metric])
                continue;
            LIST_PUSH(study->arena, primary, &cell->comparisons[metric]);
            LIST_PUSH(study->arena, p_values, cell->comparisons[metric].p);
            LIST_PUSH(study->arena, least, least_p);
        }
    }
    statistics_holm(p_values);
    statistics_holm(least);
    for (size_t i = 0; i < primary.count; i++) {
        primary.items[i]->corrected_p = p_values.items[i];
        primary.items[i]->is_hopeless = least.items[i] > SIGNIFICANCE;
    }
}

bool study_read(const struct experiment *experiment, struct study *study, struct error *error)
{
    *study = (struct study){.arena = experiment->arena, .experiment = experiment};
    LIST_EACH (target, experiment->plan->targets)
        LIST_EACH (arm, experiment->plan->arms)
            if (plan_trials(target, arm) > 0)
                LIST_PUSH(study->arena, study->cells, (struct cell){.target = target, .arm = arm});
    LIST_EACH (cell, study->cells) {
        if (!read_cell(experiment, cell, error))
            return false;
        for (enum task_state state = 0; state < TASK_STATE_COUNT; state++)
            study->counts[state] += cell->counts[state];
        study->trial_count += cell->trials.count;
        cell_list rivals = study_cells(study, cell->target);
        LIST_EACH (rival, rivals)
            cell->baseline = rival->arm == cell->arm->baseline ? rival : cell->baseline;
    }
    compare_all(study);
    return true;
}

cell_list study_cells(const struct study *study, const struct section *target)
{
    cell_list cells = {0};
    LIST_EACH (cell, study->cells)
        if (cell->target == target && cells.count++ == 0)
            cells.items = cell;
    return cells;
}

const char *study_verdict(const struct cell *cell, enum metric metric)
{
    const struct comparison *comparison = &cell->comparisons[metric];
    if (!comparison->is_made)
        return cell->baseline ? "no results" : "";
    if (comparison->corrected_p > SIGNIFICANCE)
        return comparison->is_hopeless ? "no difference shown (too few trials)" : "no difference shown";
    if (cell->arm->is_primary[metric])
        return comparison->a12 > 0.5 ? "higher" : "lower";
    return comparison->a12 > 0.5 ? "higher (exploratory)" : "lower (exploratory)";
}
