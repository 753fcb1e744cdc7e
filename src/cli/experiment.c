/* finecov experiment, and the command by which it runs one task. */
#include "base/path.h"
#include "base/process.h"
#include "cli/command.h"
#include "cli/plan_options.h"
#include "experiment/launch/launch.h"
#include "experiment/launch/slurm.h"
#include "experiment/study/writeup.h"
#include "experiment/trials/perform.h"

#include <stdio.h>

static bool start(struct arena *arena, const struct plan *plan, struct launch launch, struct error *error)
{
    struct experiment experiment;
    struct study study;
    if (!launch_run(arena, plan, launch, &experiment, error) || !study_read(&experiment, &study, error))
        return false;
    if (launch.uses_slurm && study.counts[TASK_DONE] < study.trial_count)
        return true;
    return writeup_report(&study, error) &&
           (study.counts[TASK_FAILED] == 0 ||
            FAIL(error, "%zu of %zu trials have failed\nsee why above; the same command tries those again",
                 study.counts[TASK_FAILED], study.trial_count));
}

static bool print_status(const struct study *study, struct error *error)
{
    const char *ids = NULL;
    writeup_status(study);
    if (!slurm_list_queued(study->experiment, &ids, error))
        return false;
    if (ids[0])
        printf("Slurm still has jobs %s\n", ids);
    else if (study->counts[TASK_DONE] < study->trial_count && !experiment_is_running(study->experiment))
        puts("nothing is running; `finecov experiment run` goes on");
    return true;
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    const char *const *values = invocation->values;
    const char *action =
        invocation->operands.count == 2 && invocation->rest.count == 0 ? invocation->operands.items[0] : "";
    bool is_run = string_equals(action, "run"), is_status = string_equals(action, "status");
    if (!is_run && !is_status && !string_equals(action, "report"))
        return FAIL_USAGE(
            error, "give one of run, status and report, and then one plan\nusage: finecov experiment %s",
            command_experiment.synopsis);
    struct plan plan;
    struct launch launch = {.folder = path_without_last_slashes(arena, values[OPTION_OUTPUT]),
                            .uses_slurm = values[OPTION_SLURM] != NULL,
                            .read_campaign = plan_options_read};
    if (!command_jobs(values[OPTION_JOBS], 0, &launch.jobs, error) ||
        !plan_read(arena, invocation->operands.items[1], &plan, error))
        return false;
    if (is_run)
        return start(arena, &plan, launch, error);
    struct experiment experiment;
    struct study study;
    return experiment_open(arena, &plan, launch.folder, &experiment, error) &&
           study_read(&experiment, &study, error) &&
           (is_status ? print_status(&study, error) : writeup_report(&study, error));
}

const struct command command_experiment = {
    .name = "experiment",
    .summary = "compare ways to fuzz in fair trials, here or on a cluster",
    .synopsis = "run|status|report PLAN -o OUT [-j N] [--slurm]",
    .description =
        "`run` does the trials of the plan that are not done yet, and then reports. `status` says how far "
        "they\n"
        "have come. `report` writes OUT/report as HTML, Markdown and CSV, from those that are done.\n"
        "Paths in a plan start from its folder. docs/reference.md has all its settings.",
    .examples = "  finecov experiment run my.plan -o out\n\n"
                "  # my.plan\n"
                "  trials = 10\n"
                "  time = 1h\n"
                "  [target parser]\n"
                "  fuzz = -i seeds parser.c harness.c\n"
                "  [arm plain]\n"
                "  strategy = plain\n"
                "  [arm frontier]\n"
                "  strategy = frontier\n"
                "  primary = bugs, labels",
    .options = OPTION_BIT(OUTPUT) | OPTION_BIT(JOBS) | OPTION_BIT(SLURM),
    .required_options = OPTION_BIT(OUTPUT),
    .run = run,
};

static bool run_task(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    const char *folder = invocation->values[OPTION_OUTPUT];
    struct plan plan;
    struct experiment experiment;
    struct task task;
    interrupt_catch();
    if (!plan_read(arena, path_join(arena, folder, "plan"), &plan, error) ||
        !experiment_open(arena, &plan, folder, &experiment, error))
        return false;
    experiment.read_campaign = plan_options_read;
    return task_find(&plan, invocation->operands, &task, error) && perform_task(&experiment, task, error);
}

const struct command command_task = {
    .name = "task",
    .synopsis = "-o OUT TARGET ARM NUMBER",
    .description = "Runs one trial of an experiment, or with the number 0 makes its builds.",
    .examples = "  finecov task -o out zlib plain 1",
    .options = OPTION_BIT(OUTPUT),
    .required_options = OPTION_BIT(OUTPUT),
    .run = run_task,
};
