#include "experiment/launch/launch.h"

#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "experiment/launch/local.h"
#include "experiment/launch/slurm.h"
#include "experiment/study/study.h"
#include "experiment/trials/cores.h"
#include "experiment/trials/result.h"
#include "experiment/trials/setup.h"
#include "experiment/trials/target_copies.h"
#include "fuzz/output/status.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool choose_jobs(struct arena *arena, const struct plan *plan, struct launch *launch,
                        struct error *error)
{
    size_t room = cores_available() / plan->cores;
    if (launch->uses_slurm)
        return process_find(arena, "sbatch") ||
               FAIL(error, "cannot find sbatch\nrun this where you submit Slurm jobs, or leave out --slurm");
    if (room == 0) {
        return PLAN_MISTAKE(plan, plan_entry(&plan->top, "cores")->line, error,
                            "a trial needs %zu cores, and there are %zu\nlower this, or use --slurm",
                            plan->cores, cores_available());
    }
    launch->jobs = launch->jobs ? launch->jobs : room;
    return launch->jobs <= room ||
           FAIL_USAGE(error, "%zu trials at once would share cores\ngive -j at most %zu", launch->jobs, room);
}

static bool list_left(const struct experiment *experiment, task_list *left, struct error *error)
{
    task_list trials = experiment_trials(experiment);
    LIST_EACH (trial, trials) {
        struct result result;
        if (task_state(experiment, *trial) != TASK_DONE)
            LIST_PUSH(experiment->arena, *left, *trial);
        else if (!result_of(experiment, *trial, &result, error))
            return false;
    }
    return true;
}

static void say_how_long(const struct experiment *experiment, size_t left, struct launch launch)
{
    struct arena *arena = experiment->arena;
    const struct plan *plan = experiment->plan;
    size_t turns = launch.jobs ? (left + launch.jobs - 1) / launch.jobs : 1;
    status_note("%zu of %zu trials to run, each of %s on %zu core%s: %s of CPU time", left,
                experiment_trials(experiment).count, table_duration(arena, plan->time_ms), plan->cores,
                plan->cores == 1 ? "" : "s",
                table_duration(arena, plan->time_ms * (int64_t)(left * plan->cores)));
    status_note("with %zu at once that takes %s, plus the first builds and a replay after each trial",
                launch.jobs && launch.jobs < left ? launch.jobs : left,
                table_duration(arena, plan->time_ms * (int64_t)turns));
    if (study_warn_of_power(arena, plan))
        status_note("warning: %s", study_warn_of_power(arena, plan));
}

static bool check_idle(const struct experiment *experiment, struct error *error)
{
    const char *ids = NULL;
    return slurm_list_queued(experiment, &ids, error) &&
           (!ids[0] ||
            FAIL(error, "Slurm still has jobs of the experiment in %s\nwait for them, or run `scancel %s`",
                 experiment->name, ids));
}

/* The tasks of a run that was killed take a moment to stop. */
static void await_tasks(const struct experiment *experiment, task_list tasks)
{
    LIST_EACH (task, tasks)
        if (task_state(experiment, *task) == TASK_RUNNING)
            close(file_lock(task_path(experiment, *task, "lock"), true));
}

static bool run_locked(const struct experiment *experiment, struct launch launch, struct error *error)
{
    const struct plan *plan = experiment->plan;
    task_list trials = {0};
    if (!list_left(experiment, &trials, error))
        return false;
    if (trials.count > 0 && !check_idle(experiment, error))
        return false;
    task_list builds = experiment_builds(experiment, trials);
    await_tasks(experiment, builds);
    await_tasks(experiment, trials);
    if (!target_copies_update(experiment, error) ||
        !file_write(experiment_path(experiment, "plan"), plan->text, strlen(plan->text), error))
        return false;
    if (trials.count == 0) {
        status_note("all the trials were done already");
        return true;
    }
    say_how_long(experiment, trials.count, launch);
    LIST_EACH (build, builds) {
        task_retry(experiment, *build);
        /* The arm may have changed. What is built already is found again at once. */
        unlink(task_path(experiment, *build, "built"));
    }
    LIST_EACH (trial, trials)
        task_retry(experiment, *trial);
    if (launch.uses_slurm)
        return slurm_submit(experiment, builds, trials, launch.jobs, error);
    return local_run(experiment, builds, launch.jobs, error) &&
           local_run(experiment, trials, launch.jobs, error);
}

bool launch_run(struct arena *arena, const struct plan *plan, struct launch launch,
                struct experiment *experiment, struct error *error)
{
    const char *path = path_absolute(arena, launch.folder), *home = path_folder(arena, plan->path);
    if (chdir(home) != 0)
        return FAIL(error, "cannot enter %s: %s\ncheck its permissions", home, strerror(errno));
    *experiment = (struct experiment){.arena = arena,
                                      .plan = plan,
                                      .name = launch.folder,
                                      .path = path,
                                      .read_campaign = launch.read_campaign};
    if (!choose_jobs(arena, plan, &launch, error) || !setup_check(experiment, error) ||
        !experiment_create(arena, plan, path, experiment, error))
        return false;
    experiment->name = launch.folder;
    experiment->read_campaign = launch.read_campaign;
    int lock = file_lock(experiment_path(experiment, "lock"), false);
    if (lock < 0)
        return errno == EWOULDBLOCK
                   ? FAIL(error, "the experiment in %s is running already\nsee `finecov experiment status`",
                          launch.folder)
                   : FAIL(error, "cannot lock %s: %s\ngive -o a writable folder on a file system with locks",
                          launch.folder, strerror(errno));
    interrupt_catch();
    bool is_done = run_locked(experiment, launch, error);
    close(lock);
    if (interrupt_is_pending())
        status_note("interrupted; the same command goes on with the trials that are not done");
    return is_done;
}
