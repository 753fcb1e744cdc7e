#include "experiment/launch/slurm.h"

#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "fuzz/output/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Slurm's default MaxArraySize is 1001. */
    LONGEST_ARRAY = 1000,
    BUILD_MINUTES = 30,
    /* For the replay after a trial, which also gets half as long as the trial. */
    SPARE_MINUTES = 10,
};

struct submission {
    const struct experiment *experiment;
    size_t jobs;
    string_list ids;
    bool asks_for_memory;
    struct error *error;
};

/* Gives what the program prints. */
static bool ask(struct arena *arena, string_list command, const char **answer, struct error *error)
{
    const char *folder = folder_temporary(arena, error);
    if (!folder)
        return false;
    struct process process = {.arguments = command,
                              .input = "/dev/null",
                              .output = path_join(arena, folder, "output"),
                              .errors = path_join(arena, folder, "errors")};
    int status = 0;
    bool is_answered =
        process_run_tool(&process, PROCESS_TOOL_MS, &status, error) &&
        (status == 0 || FAIL(error,
                             "%s fails:\n%s\ncheck `sinfo`; SBATCH_PARTITION, SBATCH_ACCOUNT and "
                             "SBATCH_TIMELIMIT set what your site requires",
                             command.items[0], logfile_tail(arena, process.errors, 5)));
    *answer = file_read_or_empty(arena, process.output);
    folder_remove(folder);
    return is_answered;
}

static const char *quoted(struct arena *arena, const char *word)
{
    return words_quote(arena, word, QUOTING_SHELL);
}

/* A variable such as SBATCH_TIMELIMIT overrides a directive. A task that is killed cannot say so itself, so
 * the script does. */
static const char *script_of(const struct experiment *experiment, task_list tasks)
{
    struct arena *arena = experiment->arena;
    struct text script = {.arena = arena};
    int64_t minutes =
        tasks.items[0].number > 0 ? SPARE_MINUTES + experiment->plan->time_ms * 3 / 2 / 60000 : BUILD_MINUTES;
    text_add_format(&script,
                    "#!/bin/sh\n#SBATCH --job-name=finecov\n#SBATCH --time=%" PRId64
                    "\n#SBATCH --output=/dev/null\n"
                    "case $SLURM_ARRAY_TASK_ID in\n",
                    minutes);
    LIST_EACH (task, tasks) {
        text_add_format(&script, "%td) folder=%s; set --", task - tasks.items,
                        quoted(arena, task_path(experiment, *task, NULL)));
        string_list command = task_command(experiment, *task);
        LIST_EACH (word, command)
            text_add_format(&script, " %s", quoted(arena, *word));
        text_add(&script, " ;;\n");
    }
    text_add_format(
        &script,
        "esac\ntrap : TERM\nmkdir -p \"$folder\" || exit\n"
        "{ cd %s && \"$@\"; } >\"$folder/log\" 2>&1 && exit\nstatus=$?\n"
        "[ -e \"$folder/failure\" ] || printf '%%s\\n' \"Slurm job $SLURM_JOB_ID ended with status $status, "
        "and "
        "without a result\" \"see $folder/log; it may have been cancelled, or have passed a limit on time or "
        "memory\" >\"$folder/failure\"\nexit $status\n",
        quoted(arena, path_absolute(arena, ".")));
    return text_string(&script);
}

static bool submit_array(struct submission *submission, task_list tasks, string_list after)
{
    const struct experiment *experiment = submission->experiment;
    struct arena *arena = experiment->arena;
    const char *path = experiment_path(experiment,
                                       string_format(arena, "slurm/array-%zu.sh", submission->ids.count + 1)),
               *script = script_of(experiment, tasks), *answer = NULL;
    string_list command = {0};
    STRINGS_ADD(arena, &command, "sbatch", "--parsable", "--export=ALL", "--ntasks=1",
                string_format(arena, "--cpus-per-task=%zu", experiment->plan->cores),
                string_format(arena, "--array=0-%zu%s", tasks.count - 1,
                              submission->jobs ? string_format(arena, "%%%zu", submission->jobs) : ""));
    if (submission->asks_for_memory)
        strings_add(arena, &command, "--mem-per-cpu=4G");
    /* Else a CPU is half a core where cores have two threads. */
    if (!getenv("SBATCH_THREADS_PER_CORE") && !getenv("SBATCH_HINT") && !getenv("SLURM_HINT"))
        strings_add(arena, &command, "--threads-per-core=1");
    if (after.count > 0)
        STRINGS_ADD(arena, &command,
                    string_format(arena, "--dependency=afterok:%s", words_join(arena, after, ":")),
                    "--kill-on-invalid-dep=yes");
    strings_add(arena, &command, path);
    if (!file_write(path, script, strlen(script), submission->error))
        return false;
    if (!ask(arena, command, &answer, submission->error)) {
        if (!submission->asks_for_memory ||
            !strstr(submission->error->message, "Memory specification can not be satisfied"))
            return false;
        status_note("warning: Slurm has no node with 4 GiB for each core, so the jobs get its default; "
                    "SBATCH_MEM_PER_CPU sets another size");
        submission->asks_for_memory = false;
        return submit_array(submission, tasks, after);
    }
    size_t length = strspn(answer, "0123456789");
    if (length == 0)
        return FAIL(submission->error,
                    "sbatch gave no job id, but: %.200s\ncheck `squeue`, and cancel what it lists", answer);
    strings_add(arena, &submission->ids, arena_copy(arena, answer, length));
    const char *ids = words_join(arena, submission->ids, "\n");
    return file_write(experiment_path(experiment, "slurm/jobs"), ids, strlen(ids), submission->error);
}

static bool submit_all(struct submission *submission, task_list tasks)
{
    string_list after = submission->ids;
    for (size_t first = 0; first < tasks.count; first += LONGEST_ARRAY) {
        size_t count = tasks.count - first < LONGEST_ARRAY ? tasks.count - first : LONGEST_ARRAY;
        if (!submit_array(submission, (task_list){tasks.items + first, count, 0}, after))
            return false;
    }
    return true;
}

bool slurm_submit(const struct experiment *experiment, task_list builds, task_list trials, size_t jobs,
                  struct error *error)
{
    struct arena *arena = experiment->arena;
    struct submission submission = {.experiment = experiment,
                                    .jobs = jobs,
                                    .asks_for_memory =
                                        !getenv("SBATCH_MEM_PER_CPU") && !getenv("SBATCH_MEM_PER_NODE"),
                                    .error = error};
    if (folder_create(experiment_path(experiment, "slurm"), error) && submit_all(&submission, builds) &&
        submit_all(&submission, trials)) {
        status_note(
            "submitted Slurm jobs %s; follow them with `finecov experiment status`, and end with `finecov "
            "experiment report`",
            words_join(arena, submission.ids, " "));
        return true;
    }
    string_list command = {0};
    strings_add(arena, &command, "scancel");
    strings_add_all(arena, &command, submission.ids);
    struct error ignored;
    if (submission.ids.count > 0)
        ask(arena, command, &(const char *){NULL}, &ignored);
    return false;
}

bool slurm_list_queued(const struct experiment *experiment, const char **ids, struct error *error)
{
    struct arena *arena = experiment->arena;
    const char *path = experiment_path(experiment, "slurm/jobs"), *answer = NULL;
    string_list ours = {0}, command = {0}, listed = {0}, queued = {0};
    words_split(arena, file_read_or_empty(arena, path), QUOTING_SHELL, &ours);
    *ids = "";
    /* The folder may have been copied from the cluster. */
    if (ours.count == 0 || !process_find(arena, "squeue"))
        return true;
    /* squeue fails when asked for a job that it has forgotten. */
    STRINGS_ADD(arena, &command, "squeue", "--noheader", "--all", "--format=%F");
    if (!ask(arena, command, &answer, error))
        return FAIL(
            error, "Slurm does not say whether jobs %s have ended\ncheck `squeue`, or remove %s if they have",
            words_join(arena, ours, " "), path);
    words_split(arena, answer, QUOTING_SHELL, &listed);
    LIST_EACH (id, ours)
        if (strings_contain(listed, *id))
            strings_add(arena, &queued, *id);
    *ids = words_join(arena, queued, " ");
    return true;
}
