#include "experiment/study/tables.h"

#include "label/criteria.h"

#include <inttypes.h>
#include <string.h>

static struct table start(const struct study *study, const char *headings)
{
    struct table table = {.arena = study->arena};
    table_add_headings(&table, headings);
    return table;
}

void tables_start_row(struct table *table, const struct cell *cell)
{
    table_start_row(table);
    table_add(table, "%s", cell->target->name);
    table_add(table, "%s", cell->arm->section.name);
}

static void add_blanks(struct table *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_add(table, "%s", "");
}

/* A median of counts may end in a half. */
static void add_count(struct table *table, enum metric metric, double count)
{
    table_add(table, "%.*f", metric != METRIC_SPEED && count != (double)(int64_t)count, count);
}

static void add_p(struct table *table, double p)
{
    table_add(table, p < 0.0001 ? "%.1e" : "%.4f", p);
}

struct table tables_gist(const struct study *study)
{
    struct table table = start(study, "target,arm,trials,median labels,bugs,edges,exec/s,corpus");
    LIST_EACH (cell, study->cells) {
        tables_start_row(&table, cell);
        table_add(&table, "%zu", cell->results.count);
        for (enum metric metric = 0; metric < METRIC_COUNT && cell->results.count > 0; metric++)
            add_count(&table, metric, cell->descriptions[metric].median);
    }
    return table;
}

struct table tables_primary(const struct study *study)
{
    struct table table =
        start(study, "target,arm,baseline,of,median,baseline's median,A12,p,corrected p,verdict");
    table.has_note = true;
    LIST_EACH (cell, study->cells) {
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
            const struct comparison *comparison = &cell->comparisons[metric];
            if (!cell->arm->is_primary[metric])
                continue;
            tables_start_row(&table, cell);
            table_add(&table, "%s", cell->baseline->arm->section.name);
            table_add(&table, "%s", metric_name(metric));
            if (comparison->is_made) {
                add_count(&table, metric, cell->descriptions[metric].median);
                add_count(&table, metric, cell->baseline->descriptions[metric].median);
                table_add(&table, "%.2f", comparison->a12);
                add_p(&table, comparison->p);
                add_p(&table, comparison->corrected_p);
            } else {
                add_blanks(&table, 5);
            }
            table_add(&table, "%s", study_verdict(cell, metric));
        }
    }
    return table;
}

struct table tables_progress(const struct study *study)
{
    struct table table = start(study, "target,arm,done,failed,running,waiting");
    LIST_EACH (cell, study->cells) {
        tables_start_row(&table, cell);
        for (enum task_state state = TASK_STATE_COUNT; state > 0; state--)
            table_add(&table, "%zu", cell->counts[state - 1]);
    }
    return table;
}

static void add_result(struct table *table, const struct result *result)
{
    const struct trial_account *account = &result->account;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        add_count(table, metric, result_metric(result, metric));
    table_add(table, "%" PRId64, result->crashes);
    const int64_t times_ms[] = {account->elapsed_ms, account->cpu_ms, account->labelled_ms,
                                account->overhead_ms};
    for (size_t i = 0; i < COUNT_OF(times_ms); i++)
        table_add(table, "%.1f", (double)times_ms[i] / 1000);
    table_add(table, "%" PRId64, result->random_seed);
}

struct table tables_trials(const struct study *study)
{
    struct table table = start(study, "target,arm,trial,state,labels,bugs,edges,speed,corpus,crashes,seconds,"
                                      "cpu seconds,labelled seconds,overhead seconds,random seed");
    LIST_EACH (cell, study->cells) {
        LIST_EACH (trial, cell->trials) {
            tables_start_row(&table, cell);
            table_add(&table, "%zu", trial->task.number);
            table_add(&table, "%s", task_state_name(trial->state));
            if (trial->state == TASK_DONE)
                add_result(&table, &trial->result);
        }
    }
    return table;
}

static struct criterion_result find_criterion(const struct result *result, const char *name)
{
    LIST_EACH (row, result->criteria)
        if (string_equals(row->name, name))
            return *row;
    return (struct criterion_result){0};
}

/* Those that any target has, in their usual order. */
static string_list add_criteria_headings(const struct study *study, struct table *table)
{
    string_list names = {0};
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        int64_t labels = 0;
        LIST_EACH (cell, study->cells)
            LIST_EACH (result, cell->results)
                labels += find_criterion(*result, criterion_name(criterion)).labels;
        if (labels > 0) {
            strings_add(study->arena, &names, criterion_name(criterion));
            table_add(table, "%s", criterion_name(criterion));
        }
    }
    return names;
}

/* A trial that has loaded one more library knows more labels. */
static struct criterion_result largest_count(cell_list cells, const char *name, bool *is_known)
{
    struct criterion_result largest = {0};
    LIST_EACH (cell, cells) {
        LIST_EACH (result, cell->results) {
            struct criterion_result row = find_criterion(*result, name);
            largest = row.labels > largest.labels ? row : largest;
            *is_known = true;
        }
    }
    return largest;
}

struct table tables_criteria(const struct study *study)
{
    struct table table = start(study, "target");
    string_list names = add_criteria_headings(study, &table);
    table_add(&table, "all");
    table_add(&table, "infeasible");
    LIST_EACH (target, study->experiment->plan->targets) {
        table_start_row(&table);
        table_add(&table, "%s", target->name);
        struct criterion_result total = {0};
        bool is_known = false;
        LIST_EACH (name, names) {
            struct criterion_result row = largest_count(study_cells(study, target), *name, &is_known);
            total.labels += row.labels;
            total.infeasible += row.infeasible;
            if (is_known)
                table_add(&table, "%" PRId64, row.labels);
        }
        if (is_known) {
            table_add(&table, "%" PRId64, total.labels);
            table_add(&table, "%" PRId64, total.infeasible);
        }
    }
    return table;
}

struct table tables_covered_criteria(const struct study *study)
{
    struct table table = start(study, "target,arm");
    string_list names = add_criteria_headings(study, &table);
    table_add(&table, "percent of feasible");
    LIST_EACH (cell, study->cells) {
        tables_start_row(&table, cell);
        if (cell->results.count == 0)
            continue;
        int64_t feasible = 0;
        LIST_EACH (name, names) {
            int64_t covered = 0;
            LIST_EACH (result, cell->results)
                covered += find_criterion(*result, *name).covered;
            table_add(&table, "%.1f", (double)covered / (double)cell->results.count);
            struct criterion_result row =
                largest_count(study_cells(study, cell->target), *name, &(bool){false});
            feasible += row.labels - row.infeasible;
        }
        if (feasible > 0)
            table_add(&table, "%.1f", 100 * cell->descriptions[METRIC_LABELS].mean / (double)feasible);
    }
    return table;
}

struct table tables_range(const struct study *study, enum metric metric)
{
    struct table table =
        start(study, "target,arm,trials,failed,minimum,mean,maximum,baseline,minimum difference,"
                     "mean difference,maximum difference");
    LIST_EACH (cell, study->cells) {
        const struct description *ours = &cell->descriptions[metric];
        tables_start_row(&table, cell);
        table_add(&table, "%zu", cell->results.count);
        table_add(&table, "%zu", cell->counts[TASK_FAILED]);
        if (cell->results.count == 0)
            continue;
        table_add(&table, "%.0f", ours->least);
        table_add(&table, "%.1f", ours->mean);
        table_add(&table, "%.0f", ours->most);
        if (!cell->comparisons[metric].is_made)
            continue;
        const struct description *theirs = &cell->baseline->descriptions[metric];
        table_add(&table, "%s", cell->baseline->arm->section.name);
        table_add(&table, "%+.0f", ours->least - theirs->least);
        table_add(&table, "%+.1f", ours->mean - theirs->mean);
        table_add(&table, "%+.0f", ours->most - theirs->most);
    }
    return table;
}

struct table tables_medians(const struct study *study, enum metric metric)
{
    struct table table =
        start(study, "target,arm,trials,median,from,to,confidence,baseline,ratio,A12,p,corrected p,verdict");
    LIST_EACH (cell, study->cells) {
        const struct description *ours = &cell->descriptions[metric];
        tables_start_row(&table, cell);
        table_add(&table, "%zu", cell->results.count);
        if (cell->results.count == 0)
            continue;
        add_count(&table, metric, ours->median);
        add_count(&table, metric, ours->low);
        add_count(&table, metric, ours->high);
        table_add(&table, "%.3f", ours->confidence);
        if (!cell->comparisons[metric].is_made)
            continue;
        table_add(&table, "%s", cell->baseline->arm->section.name);
        if (cell->baseline->descriptions[metric].median > 0)
            table_add(&table, "%.3f", ours->median / cell->baseline->descriptions[metric].median);
        else
            add_blanks(&table, 1);
        table_add(&table, "%.2f", cell->comparisons[metric].a12);
        add_p(&table, cell->comparisons[metric].p);
        if (cell->arm->is_primary[metric])
            add_p(&table, cell->comparisons[metric].corrected_p);
        else
            add_blanks(&table, 1);
        table_add(&table, "%s", study_verdict(cell, metric));
    }
    return table;
}
