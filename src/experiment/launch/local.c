#include "experiment/launch/local.h"

#include "base/file.h"
#include "base/supervisor.h"
#include "experiment/trials/result.h"
#include "fuzz/output/status.h"

#include <poll.h>
#include <string.h>

enum { TICK_MS = 50, PATIENCE_MS = 5000 };

struct slot {
    pid_t supervisor; /* 0 if it is free */
    struct task task;
    int64_t check_ms; /* when it should have its cores */
};

static bool start(const struct experiment *experiment, struct slot *slot, struct task task,
                  struct error *error)
{
    const char *log = task_path(experiment, task, "log");
    struct process process = {
        .arguments = task_command(experiment, task), .input = "/dev/null", .output = log, .errors = log};
    slot->task = task;
    slot->check_ms = clock_ms() + PATIENCE_MS;
    return folder_create(task_path(experiment, task, NULL), error) &&
           supervisor_start(&process, &slot->supervisor, error);
}

static const char *describe_end(const struct experiment *experiment, struct task task)
{
    struct result result;
    struct error ignored;
    const char *failure = task_failure(experiment, task);
    if (failure[0])
        return string_format(experiment->arena, "FAILED: %.*s", (int)strcspn(failure, "\n"), failure);
    if (task.number == 0 || !result_of(experiment, task, &result, &ignored))
        return "done";
    return string_format(experiment->arena, "labels %.0f, bugs %.0f, edges %.0f, %.0f exec/s",
                         result_metric(&result, METRIC_LABELS), result_metric(&result, METRIC_BUGS),
                         result_metric(&result, METRIC_EDGES), result_metric(&result, METRIC_SPEED));
}

/* A task that is killed cannot say so itself. */
static bool finish(const struct experiment *experiment, struct slot *slot, size_t number, size_t count,
                   struct error *error)
{
    struct task task = slot->task;
    int exit_code = supervisor_wait(slot->supervisor);
    slot->supervisor = 0;
    if (task_state(experiment, task) != TASK_DONE && !task_failure(experiment, task)[0])
        task_set_failure(
            experiment, task,
            string_format(experiment->arena,
                          "it ended with status %d, and without a result\nsee %s, and check that the "
                          "machine has memory and disk to spare",
                          exit_code, task_path(experiment, task, "log")));
    const char *title = task_title(experiment->arena, task);
    status_note("[%zu/%zu] %s: %s", number, count, title, describe_end(experiment, task));
    return task.number > 0 || task_state(experiment, task) == TASK_DONE ||
           FAIL(error, "%s: %s", title, task_failure(experiment, task));
}

static void note_waiting(const struct experiment *experiment, struct slot *slot)
{
    if (!slot->supervisor || clock_ms() < slot->check_ms)
        return;
    slot->check_ms = INT64_MAX;
    if (task_state(experiment, slot->task) == TASK_WAITING)
        status_note("%s: waiting for a core that no other experiment's trial has",
                    task_title(experiment->arena, slot->task));
}

bool local_run(const struct experiment *experiment, task_list tasks, size_t jobs, struct error *error)
{
    struct slot *slots = ARENA_ARRAY(experiment->arena, struct slot, jobs);
    size_t started = 0, ended = 0;
    bool is_well = true;
    for (; is_well && ended < tasks.count && !interrupt_is_pending(); poll(NULL, 0, TICK_MS)) {
        for (struct slot *slot = slots; slot < slots + jobs && is_well; slot++) {
            if (slot->supervisor && process_has_ended(slot->supervisor))
                is_well = finish(experiment, slot, ++ended, tasks.count, error);
            if (is_well && !slot->supervisor && started < tasks.count)
                is_well = start(experiment, slot, tasks.items[started++], error);
            note_waiting(experiment, slot);
        }
    }
    for (size_t i = 0; i < jobs; i++)
        if (slots[i].supervisor)
            supervisor_ask_to_stop(slots[i].supervisor);
    for (size_t i = 0; i < jobs; i++)
        if (slots[i].supervisor)
            supervisor_wait(slots[i].supervisor);
    return interrupt_is_pending() ? FAIL(error, "interrupted") : is_well;
}
