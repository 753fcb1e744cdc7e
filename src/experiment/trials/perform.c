#include "experiment/trials/perform.h"

#include "base/environment.h"
#include "base/file.h"
#include "experiment/trials/cores.h"
#include "experiment/trials/judge.h"
#include "experiment/trials/setup.h"
#include "experiment/trials/target_copies.h"
#include "fuzz/builds/builds.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool build_arm(const struct experiment *experiment, struct task task, struct error *error)
{
    struct campaign campaign;
    if (!setup_enter(experiment, task, &campaign, error))
        return false;
    struct campaign_folder folder;
    struct builds builds = {.context = {.arena = experiment->arena,
                                        .settings = campaign_build_settings(&campaign),
                                        .folder = &folder}};
    bool is_built = campaign_folder_open(experiment->arena, campaign.folder, NULL, &folder, error) &&
                    campaign_folder_recover(experiment->arena, &folder, error) &&
                    setenv("TMPDIR", folder.scratch, 1) == 0 && builds_start(&builds, error) &&
                    builds_make_ahead(&builds, 0, campaign.plain_jobs > 0, error);
    campaign_folder_close(&folder);
    folder_remove(campaign.folder);
    return is_built;
}

static bool fuzz(const struct experiment *experiment, struct task task, struct result *result,
                 struct error *error)
{
    struct campaign campaign;
    if (!setup_enter(experiment, task, &campaign, error))
        return false;
    result->fuzzer = campaign.fuzzer->name;
    result->strategy = campaign.strategy->name;
    result->random_seed = campaign.random_seed;
    /* What an interrupted attempt has found would be a head start. */
    folder_remove(campaign.folder);
    if (!trial_fuzz(experiment->arena, &campaign, &result->account, error))
        return false;
    folder_remove(task_path(experiment, task, "campaign/work/builds"));
    folder_remove(task_path(experiment, task, "campaign/work/seeds"));
    folder_remove(task_path(experiment, task, "campaign/work/search"));
    unlink(task_path(experiment, task, "campaign/coverage.db"));
    return result->account.executions > 0 ||
           FAIL(error, "the fuzzer ran no input in the time of the trial\ngive the plan a longer time");
}

/* Whether an earlier attempt at the same trial has done all but the counting. */
static bool was_fuzzed(struct arena *arena, const char *path, struct result *result)
{
    struct result earlier;
    struct error ignored;
    if (!result_read(arena, path, &earlier, &ignored) || earlier.definition != result->definition ||
        !string_equals(earlier.target_digest, result->target_digest) ||
        !string_equals(earlier.arm_digest, result->arm_digest))
        return false;
    *result = earlier;
    return true;
}

static bool run_trial(const struct experiment *experiment, struct task task, struct error *error)
{
    struct arena *arena = experiment->arena;
    struct result result = {.definition = task_definition(experiment, task),
                            .target_digest = target_copies_digest(experiment, task.target, NULL),
                            .arm_digest = target_copies_digest(experiment, task.target, task.arm),
                            .primary = plan_primary(arena, task.arm),
                            .processor = cores_model(arena)};
    const char *uncounted = task_path(experiment, task, "uncounted.json");
    if (!was_fuzzed(arena, uncounted, &result)) {
        unlink(uncounted);
        string_list saved = environment_save(arena);
        bool is_fuzzed =
            target_copies_check(experiment, task, error) && fuzz(experiment, task, &result, error);
        environment_restore(saved);
        if (!is_fuzzed || !target_copies_check(experiment, task, error) ||
            !result_write(uncounted, &result, error))
            return false;
    }
    if (!judge_trial(experiment, task, &result, error) ||
        !result_write(task_path(experiment, task, "result.json"), &result, error))
        return false;
    unlink(uncounted);
    return true;
}

static bool perform(const struct experiment *experiment, struct task task, struct error *error)
{
    if (task_state(experiment, task) == TASK_DONE)
        return true;
    if (task.number > 0)
        return run_trial(experiment, task, error);
    return (task.arm ? build_arm(experiment, task, error) : judge_prepare(experiment, task, error)) &&
           file_write(task_path(experiment, task, "built"), "", 0, error);
}

bool perform_task(const struct experiment *experiment, struct task task, struct error *error)
{
    bool is_ready = folder_create(task_path(experiment, task, NULL), error) &&
                    cores_claim(experiment->plan->cores, error);
    int lock = is_ready ? file_lock(task_path(experiment, task, "lock"), true) : -1;
    if (is_ready && lock < 0)
        is_ready = FAIL(error, "cannot lock %s: %s\ngive -o a folder on a file system with locks",
                        task_path(experiment, task, NULL), strerror(errno));
    task_retry(experiment, task);
    bool is_done = is_ready && perform(experiment, task, error);
    if (!is_done && !interrupt_is_pending())
        task_set_failure(experiment, task, error->message);
    if (lock >= 0)
        close(lock);
    return is_done;
}
