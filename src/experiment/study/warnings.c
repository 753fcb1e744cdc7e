#include "experiment/study/warnings.h"

#include "base/map.h"
#include "base/path.h"

#include <string.h>

/* AFL++ sleeps at each start, which counts for more in a shorter trial. */
enum { BUSY_PERCENT = 85, LEAST_JUDGED_MS = 60000 };

enum doubt {
    DOUBT_NO_LABELS,
    DOUBT_SHORT,
    DOUBT_IDLE,
    DOUBT_NO_BUG,
    DOUBT_HINDSIGHT,
    DOUBT_HIDDEN,
    DOUBT_COUNT
};

static const char *const doubts[DOUBT_COUNT] = {
    [DOUBT_NO_LABELS] = "trials that ended before a build with labels had run",
    [DOUBT_SHORT] = "trials that the fuzzer ended early",
    [DOUBT_IDLE] = "trials with under 85% of their cores' time, so the program waits or the machine was busy",
    [DOUBT_NO_BUG] = "trials with crashes, of which none gave a bug id or a sanitizer's report",
    [DOUBT_HINDSIGHT] =
        "trials that ran before the primary comparisons were changed, which makes those exploratory",
    [DOUBT_HIDDEN] = "trials that are done, but beyond the number in the plan, and left out",
};

static void add_failures(const struct study *study, task_list tasks, string_list *warnings)
{
    LIST_EACH (task, tasks) {
        const char *failure = task_failure(study->experiment, *task),
                   *title = task_title(study->arena, *task);
        size_t retries = task_retries(study->experiment, *task);
        if (failure[0])
            strings_add(study->arena, warnings,
                        string_format(study->arena, "%s FAILED: %.*s (see %s)", title,
                                      (int)strcspn(failure, "\n"), failure,
                                      path_below(study->experiment->path,
                                                 task_path(study->experiment, *task, "failure"))));
        else if (retries > 0 && task->number > 0)
            strings_add(study->arena, warnings,
                        string_format(study->arena, "%s was started again after %zu failure%s.", title,
                                      retries, retries == 1 ? "" : "s"));
    }
}

static void add_doubts(const struct study *study, const struct cell *cell, string_list *warnings)
{
    const struct plan *plan = study->experiment->plan;
    const char *primary = plan_primary(study->arena, cell->arm);
    size_t counts[DOUBT_COUNT] = {0};
    LIST_EACH (each, cell->results) {
        const struct result *result = *each;
        const struct trial_account *account = &result->account;
        counts[DOUBT_NO_LABELS] +=
            !string_equals(result->strategy, strategy_plain.name) && account->labelled_ms == 0;
        counts[DOUBT_SHORT] += account->elapsed_ms < plan->time_ms;
        counts[DOUBT_IDLE] +=
            account->elapsed_ms >= LEAST_JUDGED_MS &&
            account->cpu_ms * 100 < account->elapsed_ms * (int64_t)plan->cores * BUSY_PERCENT;
        counts[DOUBT_NO_BUG] += result->crashes > 0 && result->bugs.count == 0;
        counts[DOUBT_HINDSIGHT] += result->primary[0] && !string_equals(result->primary, primary);
    }
    for (struct task task = {cell->target, cell->arm, cell->arm->trials + 1};
         task_state(study->experiment, task) == TASK_DONE; task.number++)
        counts[DOUBT_HIDDEN]++;
    for (size_t i = 0; i < DOUBT_COUNT; i++)
        if (counts[i] > 0)
            strings_add(study->arena, warnings,
                        string_format(study->arena, "%s, %s: %s: %zu.", cell->target->name,
                                      cell->arm->section.name, doubts[i], counts[i]));
}

static void add_target_doubts(const struct study *study, const struct section *target, string_list *warnings)
{
    string_list models = {0};
    struct map unlisted = {.arena = study->arena};
    size_t unlisted_count = 0;
    cell_list cells = study_cells(study, target);
    LIST_EACH (cell, cells) {
        LIST_EACH (result, cell->results) {
            if ((*result)->processor[0] && !strings_contain(models, (*result)->processor))
                strings_add(study->arena, &models, (*result)->processor);
            LIST_EACH (bug, (*result)->bugs)
                unlisted_count += !bug->is_listed && map_add(&unlisted, bug->id);
        }
    }
    if (unlisted_count > 0)
        strings_add(study->arena, warnings,
                    string_format(study->arena,
                                  "%s: bug ids that are not in bug-ids, and are not counted: %zu.",
                                  target->name, unlisted_count));
    if (models.count > 1)
        strings_add(study->arena, warnings,
                    string_format(study->arena, "%s: the trials ran on unlike processors, such as %s and %s.",
                                  target->name, models.items[0], models.items[1]));
}

string_list warnings_of_failures(const struct study *study)
{
    string_list warnings = {0};
    task_list trials = experiment_trials(study->experiment);
    add_failures(study, experiment_builds(study->experiment, trials), &warnings);
    add_failures(study, trials, &warnings);
    return warnings;
}

string_list warnings_list(const struct study *study)
{
    string_list warnings = {0};
    const char *power = study_warn_of_power(study->arena, study->experiment->plan);
    if (study->counts[TASK_DONE] < study->trial_count)
        strings_add(study->arena, &warnings,
                    string_format(study->arena,
                                  "Only %zu of %zu trials are done. The others are left out of every figure.",
                                  study->counts[TASK_DONE], study->trial_count));
    if (power)
        strings_add(study->arena, &warnings, power);
    strings_add_all(study->arena, &warnings, warnings_of_failures(study));
    LIST_EACH (cell, study->cells)
        add_doubts(study, cell, &warnings);
    LIST_EACH (target, study->experiment->plan->targets)
        add_target_doubts(study, target, &warnings);
    return warnings;
}
