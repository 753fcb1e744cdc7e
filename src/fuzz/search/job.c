#include "fuzz/search/job.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/supervisor.h"
#include "base/words.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* How long a program may take to start, and to show a sign of life after its time limit. */
enum { STARTING_MS = 60000, SILENCE_MS = SEARCH_FIRST_RUN_MS + 2000, STOPPING_MS = 1000 };

enum { MOST_IDLE_STARTS = 20 };

static const char build_cure[] =
    "build it from clean with FINECOV_MODE=search and CC=finecov-cc, which must link it too";

bool job_check_program(const struct program *program, struct error *error)
{
    bool has_mark = false, has_other_mark = false, has_script = false;
    LIST_EACH (word, program->command) {
        const char *path = word == program->command.items ? program->path : *word;
        if (!file_is_regular(path) || access(path, X_OK) != 0)
            continue;
        has_mark = has_mark || file_has(path, SEARCH_MARK);
        has_other_mark = has_other_mark || (!has_mark && file_has(path, SEARCH_MARK_START));
        has_script |= !file_is_executable_binary(path);
    }
    return has_mark || (has_script && !has_other_mark) ||
           FAIL(error,
                has_other_mark ? "%s was built by another version of finecov\n%s"
                               : "%s is not a search build\n%s",
                program->command.items[0], build_cure);
}

static void close_state(struct job *job)
{
    if (job->control) {
        munmap(job->control, sizeof *job->control);
        close(job->state);
    }
    job->control = NULL;
}

static bool make_state(struct job *job, uint64_t inbox_size, struct error *error)
{
    close_state(job);
    job->earlier = job->counts;
    job->state = memfd_create(SEARCH_STATE_NAME, MFD_CLOEXEC);
    void *control = job->state >= 0 && ftruncate(job->state, SEARCH_STATE_BYTES) == 0
                        ? mmap(NULL, sizeof *job->control, PROT_READ | PROT_WRITE, MAP_SHARED, job->state, 0)
                        : MAP_FAILED;
    if (control == MAP_FAILED)
        return FAIL(error,
                    "cannot make a memory file of 1 GiB for the state of the search: %s\nraise `ulimit -f` "
                    "and `ulimit -n`",
                    strerror(errno));
    job->settings.seed =
        hash_pair(hash_pair(job->settings.seed, job->settings.job), (uint64_t)clock_date_ms());
    job->settings.old_inbox_size = inbox_size;
    job->control = control;
    job->control->settings = job->settings;
    job->control->has_more_seeds = true;
    return true;
}

static struct process describe(struct arena *arena, const struct job *job)
{
    const char *input = string_format(arena, "%s/input-%" PRIu32 "%s", job->settings.folder,
                                      job->settings.job, job->settings.extension);
    struct process process = {.arguments = program_with_input(arena, job->program->command, input),
                              .folder = job->program->conditions.folder,
                              .input = "/dev/null",
                              .output = "/dev/null",
                              .errors = "/dev/null",
                              .passed = job->state,
                              .passed_as = SEARCH_DESCRIPTOR};
    strings_add_all(arena, &process.environment, program_environment(arena, job->program));
    STRINGS_ADD(arena, &process.environment, SEARCH_VARIABLE "=1", "FINECOV_RECORD");
    /* So that a sanitizer's report counts as a crash. */
    static const char *const names[] = {"ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!getenv(names[i]))
            strings_add(arena, &process.environment,
                        string_format(arena, "%s=halt_on_error=1:abort_on_error=1:detect_leaks=0:symbolize=0",
                                      names[i]));
    return process;
}

static bool start(struct job *job, struct error *error)
{
    struct arena *arena = arena_new();
    struct process process = describe(arena, job);
    job->executions_at_start = job->counts.executions;
    job->last_sign_ms = clock_ms() + STARTING_MS;
    bool has_started = supervisor_start(&process, &job->supervisor, error);
    arena_free(arena);
    return has_started;
}

static void stop(struct job *job)
{
    if (job->supervisor) {
        int64_t cpu_ms = clock_cpu_ms();
        supervisor_ask_to_stop(job->supervisor);
        supervisor_wait(job->supervisor);
        job->counts.cpu_ms += clock_cpu_ms() - cpu_ms;
    }
    job->supervisor = 0;
}

static const char *without_indentation(struct arena *arena, const char *message)
{
    string_list lines = {0};
    char *rest = string_trim(arena, message, strlen(message));
    for (const char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n"))
        strings_add(arena, &lines, line + strspn(line, " "));
    return words_join(arena, lines, "\n");
}

/* Starts it once more, to hear what it says. */
static bool explain_failure(struct job *job, struct error *error)
{
    struct arena *arena = arena_new();
    const char *name = job->program->command.items[0];
    bool is_attached = job->control->is_attached;
    int status = 0;
    if (make_state(job, 0, error)) {
        struct process process = describe(arena, job);
        process.errors = path_join(arena, job->settings.folder, "errors");
        process_run_within(&process, SILENCE_MS, &status, error);
        const char *ours = strstr(logfile_end(arena, process.errors, 2000), SEARCH_FAILURE_START),
                   *last_words = logfile_tail(arena, process.errors, 3);
        if (ours)
            error_set(error, EXIT_FAILED, "%s",
                      without_indentation(arena, ours + strlen(SEARCH_FAILURE_START)));
        else
            error_set(error, EXIT_FAILED, "%s %s before it runs any input\n%s%s%s", name,
                      status == PROCESS_TIMED_OUT ? "takes more than a minute" : "ends", last_words,
                      last_words[0] ? "\n" : "",
                      is_attached ? "run it by hand on an input to see why"
                                  : "check that it runs by hand, and that it starts a search build");
    }
    arena_free(arena);
    return false;
}

static bool is_whole(const struct job *job)
{
    enum { MOST_RUNS_BETWEEN_LOOKS = 1 << 30 };
    const struct search_control *control = job->control;
    return memcmp(&control->settings, &job->settings, sizeof job->settings) == 0 &&
           job->earlier.executions + control->executions - job->counts.executions < MOST_RUNS_BETWEEN_LOOKS &&
           control->true_count <= control->label_count;
}

static void read_counts(struct job *job)
{
    const struct search_control *control = job->control;
    struct job_counts counts = job->counts;
    struct stat state;
    counts.executions = job->earlier.executions + control->executions;
    counts.processes = job->earlier.processes + control->processes;
    counts.has_other_heap = control->has_other_heap;
    counts.labels = control->label_count;
    counts.true_labels = control->true_count;
    counts.true_by_search = control->true_by_search;
    counts.true_by_fuzzer = control->true_by_fuzzer;
    counts.open_labels = control->open_count;
    counts.first_run_ms = counts.first_run_ms ? counts.first_run_ms : (int64_t)control->first_run_ms;
    counts.state_bytes = fstat(job->state, &state) == 0 ? (size_t)state.st_blocks * 512 : 0;
    uint64_t heartbeats = control->heartbeats;
    if (!is_whole(job))
        return;
    if (counts.executions != job->counts.executions || heartbeats != job->heartbeats)
        job->last_sign_ms = clock_ms();
    job->heartbeats = heartbeats;
    job->counts = counts;
}

static bool restart(struct job *job, uint64_t inbox_size, struct error *error)
{
    stop(job);
    read_counts(job);
    bool is_overwritten = !is_whole(job), is_lost = is_overwritten || job->control->is_in_engine;
    /* Its counts are gone, and it has taken at least one run to do that. */
    job->counts.executions += is_overwritten;
    bool is_idle = job->counts.executions == job->executions_at_start;
    job->idle_starts = is_idle ? job->idle_starts + 1 : 0;
    if (job->idle_starts > (job->counts.executions > 0 ? MOST_IDLE_STARTS : 0))
        return explain_failure(job, error);
    if (!is_lost && job->idle_starts < 2)
        return start(job, error);
    job->counts.lost_states++;
    return make_state(job, inbox_size, error) && start(job, error);
}

bool job_attend(struct job *job, struct job_orders orders, struct error *error)
{
    uint64_t inbox_size = orders.inbox_size;
    if (!job->control && !(make_state(job, inbox_size, error) && start(job, error)))
        return false;
    bool has_ended = process_has_ended(job->supervisor);
    read_counts(job);
    bool is_stuck = clock_ms() - job->last_sign_ms >
                    2 * (int64_t)job->settings.timeout_ms + SILENCE_MS + job->program->conditions.startup_ms;
    if ((has_ended || is_stuck || !is_whole(job)) && !restart(job, inbox_size, error))
        return false;
    job->control->inbox_size = inbox_size;
    job->control->has_more_seeds = orders.has_more_seeds;
    job->control->turn_end_ms = (uint64_t)orders.turn_end_ms;
    return true;
}

void job_ask_to_stop(struct job *job)
{
    if (job->control)
        job->control->is_stopping = true;
}

void job_close(struct job *job)
{
    if (job->supervisor)
        process_ends_within(job->supervisor, STOPPING_MS);
    stop(job);
    if (job->control)
        read_counts(job);
    close_state(job);
}
