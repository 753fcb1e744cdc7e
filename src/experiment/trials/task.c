#include "experiment/trials/task.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No arm can have this name. */
static const char judge_name[] = "_judge";

/* Fuzzers take 31 bits, and rounds count up from here. */
enum { MOST_SEED = 1000000000 };

task_list experiment_trials(const struct experiment *experiment)
{
    const struct plan *plan = experiment->plan;
    size_t most = 0;
    LIST_EACH (arm, plan->arms)
        most = arm->trials > most ? arm->trials : most;
    task_list trials = {0};
    LIST_EACH (target, plan->targets) {
        for (size_t number = 1; number <= most; number++) {
            for (size_t i = 0; i < plan->arms.count; i++) {
                const struct arm *arm = &plan->arms.items[(i + number - 1) % plan->arms.count];
                if (number <= plan_trials(target, arm))
                    LIST_PUSH(experiment->arena, trials, (struct task){target, arm, number});
            }
        }
    }
    return trials;
}

task_list experiment_builds(const struct experiment *experiment, task_list trials)
{
    struct map seen = {.arena = experiment->arena};
    task_list builds = {0};
    LIST_EACH (trial, trials) {
        const struct task needs[] = {{trial->target, NULL, 0}, {trial->target, trial->arm, 0}};
        for (size_t i = 0; i < COUNT_OF(needs); i++)
            if (map_add(&seen, task_title(experiment->arena, needs[i])))
                LIST_PUSH(experiment->arena, builds, needs[i]);
    }
    return builds;
}

static const char *arm_name(struct task task)
{
    return task.arm ? task.arm->section.name : judge_name;
}

const char *task_path(const struct experiment *experiment, struct task task, const char *name)
{
    struct arena *arena = experiment->arena;
    const char *folder = task.number == 0 ? experiment_target_path(experiment, task.target,
                                                                   path_join(arena, "arms", arm_name(task)))
                                          : string_format(arena, "%s/trials/%s/%s/%zu", experiment->path,
                                                          task.target->name, arm_name(task), task.number);
    return name ? path_join(arena, folder, name) : folder;
}

const char *task_title(struct arena *arena, struct task task)
{
    if (!task.arm)
        return string_format(arena, "%s, builds for counting", task.target->name);
    return task.number == 0
               ? string_format(arena, "%s, %s, builds", task.target->name, arm_name(task))
               : string_format(arena, "%s, %s, trial %zu", task.target->name, arm_name(task), task.number);
}

enum task_state task_state(const struct experiment *experiment, struct task task)
{
    return file_exists(task_path(experiment, task, task.number == 0 ? "built" : "result.json")) ? TASK_DONE
           : file_exists(task_path(experiment, task, "failure"))                                ? TASK_FAILED
           : file_is_locked(task_path(experiment, task, "lock"))                                ? TASK_RUNNING
                                                                 : TASK_WAITING;
}

const char *task_state_name(enum task_state state)
{
    static const char *const names[TASK_STATE_COUNT] = {"waiting", "running", "failed", "done"};
    return names[state];
}

const char *task_failure(const struct experiment *experiment, struct task task)
{
    return file_read_or_empty(experiment->arena, task_path(experiment, task, "failure"));
}

void task_set_failure(const struct experiment *experiment, struct task task, const char *message)
{
    struct error ignored;
    if (folder_create(task_path(experiment, task, NULL), &ignored))
        file_write(task_path(experiment, task, "failure"), message, strlen(message), &ignored);
}

static const char *earlier_failure(const struct experiment *experiment, struct task task, size_t number)
{
    return task_path(experiment, task, string_format(experiment->arena, "failure.%zu", number));
}

size_t task_retries(const struct experiment *experiment, struct task task)
{
    size_t count = 0;
    while (file_exists(earlier_failure(experiment, task, count + 1)))
        count++;
    return count;
}

void task_retry(const struct experiment *experiment, struct task task)
{
    rename(task_path(experiment, task, "failure"),
           earlier_failure(experiment, task, task_retries(experiment, task) + 1));
}

uint32_t task_random_seed(const struct experiment *experiment, struct task task)
{
    uint64_t mixed = hash_pair(hash_pair(experiment->seed, hash_string(task.target->name)), task.number);
    return (uint32_t)(mixed % MOST_SEED) + 1;
}

uint64_t task_definition(const struct experiment *experiment, struct task task)
{
    const struct plan *plan = experiment->plan;
    uint64_t terms = hash_pair(hash_pair((uint64_t)plan->time_ms, plan->cores), plan_definition(&plan->top));
    return hash_pair(hash_pair(terms, plan_definition(task.target)),
                     task.arm ? plan_definition(&task.arm->section) : 0);
}

string_list task_command(const struct experiment *experiment, struct task task)
{
    string_list words = {0};
    STRINGS_ADD(experiment->arena, &words, path_of_sibling(experiment->arena, "finecov"), "task", "-o",
                experiment->path, task.target->name, arm_name(task),
                string_format(experiment->arena, "%zu", task.number));
    return words;
}

bool task_find(const struct plan *plan, string_list words, struct task *task, struct error *error)
{
    *task = (struct task){0};
    if (words.count == 3) {
        LIST_EACH (target, plan->targets)
            task->target = string_equals(target->name, words.items[0]) ? target : task->target;
        LIST_EACH (arm, plan->arms)
            task->arm = string_equals(arm->section.name, words.items[1]) ? arm : task->arm;
        task->number = strtoul(words.items[2], NULL, 10);
    }
    return (task->target &&
            (task->arm || (task->number == 0 && string_equals(words.items[1], judge_name)))) ||
           FAIL_USAGE(error, "the plan has no such task\nuse `finecov experiment run`");
}
