#include "coverage/replay/replay.h"

#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "coverage/inputs/corpus.h"
#include "coverage/replay/earlier.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

static const char rebuild_cure[] =
    "the program was probably not built for measuring, or else FINECOV_RECORD was taken from its "
    "environment\n"
    "rebuild it from clean with CC=finecov-cc FINECOV_MODE=measure, then run this again";

struct job {
    struct arena *arena;
    struct replay *replay;
    struct coverage *coverage;
    struct pool pool;
    struct error *error;
    size_t finished;
};

static void credit(void *context, const struct runner *runner)
{
    struct job *job = context;
    job->finished++;
    coverage_credit(job->arena, job->coverage, &runner->before_fork, runner->input);
    coverage_credit(job->arena, job->coverage, &runner->trace, runner->input);
    if (job->replay->observe)
        job->replay->observe(job->replay->context, job->coverage, runner);
}

static void drop_unfinished(struct arena *arena, struct coverage *coverage)
{
    int64_t *numbers = ARENA_ARRAY(arena, int64_t, coverage->inputs.count + 1), count = 0;
    for (size_t i = 0; i < coverage->inputs.count; i++) {
        if (coverage->inputs.items[i].size < 0)
            continue;
        coverage->inputs.items[count++] = coverage->inputs.items[i];
        numbers[i + 1] = count;
    }
    coverage->inputs.count = (size_t)count;
    LIST_EACH (label, coverage->labels) {
        label->first_input = numbers[label->first_input];
        if (label->closest)
            label->closest->input = numbers[label->closest->input];
    }
    LIST_EACH (unit, coverage->units)
        unit->first_input = numbers[unit->first_input] ? numbers[unit->first_input] : 1;
}

/* For a program that is built for measuring. */
static bool refuse_unlabelled(const struct coverage *coverage, struct error *error)
{
    LIST_EACH (allowed, coverage->allowed)
        if (!allowed->has_matched)
            return FAIL(error,
                        "%s has no labels, and '%s' in FINECOV_ALLOW matches nothing in it\n"
                        "correct the list, and build the program again",
                        coverage->program, allowed->pattern);
    if (coverage->unlabelled.count > 0)
        return FAIL(
            error, "%s has no labels; %s got none: %s\nbuild the C files to be measured with finecov-cc",
            coverage->program, coverage->unlabelled.items[0].file, coverage->unlabelled.items[0].reason);
    return FAIL(error, "%s has no labels\n`finecov labels` on its C files says why", coverage->program);
}

static bool explain_silence(struct job *job)
{
    if (job->coverage->units.count > 0)
        return refuse_unlabelled(job->coverage, job->error);
    struct pool pool = job->pool;
    pool.finish = NULL;
    pool.errors = path_join(job->arena, pool.folder, "errors");
    if (!pool_run(&pool, (number_list){&(int64_t){1}, 1, 0}, job->error))
        return false;
    const char *last_words = file_size(pool.errors) < 4096 ? logfile_tail(job->arena, pool.errors, 1) : "";
    if (strstr(last_words, "error while loading shared libraries"))
        return FAIL(job->error, "%s\nset LD_LIBRARY_PATH to the folder of that library", last_words);
    return FAIL(job->error, "no coverage was recorded by %s on any input\n%s", job->coverage->program,
                rebuild_cure);
}

static bool run(struct job *job)
{
    struct replay *replay = job->replay;
    struct coverage *coverage = job->coverage;
    bool is_same = false;
    if (coverage->program && !earlier_is_same_build(job->arena, coverage, job->pool, &is_same, job->error))
        return false;
    replay->is_other_build = coverage->program && !is_same;
    if (!is_same)
        *coverage = (struct coverage){.build = job->pool.program->build};
    if (coverage_count_outcome(coverage, INPUT_TIMED_OUT) == 0 || replay->timeout_ms < coverage->timeout_ms)
        coverage->timeout_ms = replay->timeout_ms;
    string_list paths = is_same ? earlier_leave_out(job->arena, coverage, replay->inputs) : replay->inputs;
    coverage->program = replay->command.items[0];
    replay->known_count = coverage->inputs.count;
    corpus_add_rows(job->arena, paths, coverage);
    number_list numbers = {0};
    for (size_t i = replay->known_count; i < coverage->inputs.count; i++)
        LIST_PUSH(job->arena, numbers, (int64_t)i + 1);
    struct catalogue catalogue = catalogue_start(job->arena, coverage);
    job->pool.catalogue = &catalogue;
    job->pool.finish = credit;
    job->pool.context = job;
    job->pool.deadline_ms = replay->deadline_ms;
    job->pool.most_hanging_ms = replay->most_hanging_ms;
    bool is_done = pool_run(&job->pool, numbers, job->error);
    replay->is_partial = !is_done && interrupt_is_pending() && replay->keeps_partial && job->finished > 0 &&
                         coverage->labels.count > 0;
    bool is_late = replay->deadline_ms && job->finished < numbers.count;
    is_done =
        replay->is_partial || (is_done && (coverage->labels.count > 0 || is_late || explain_silence(job)));
    job->pool.catalogue = NULL;
    return is_done;
}

bool replay_run(struct arena *arena, struct replay *replay, struct coverage *coverage, struct error *error)
{
    struct program program;
    if (!program_inspect(arena, replay->command, false, &program, error))
        return false;
    program.conditions = replay->conditions;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!program_time_startup(&program, error))
        return false;
    const char *folder = folder_temporary(arena, error);
    if (!folder)
        return false;
    struct pool pool = {.program = &program,
                        .folder = folder,
                        .timeout_ms = replay->timeout_ms,
                        .jobs = replay->jobs ? replay->jobs : 1};
    bool is_done = run(&(struct job){arena, replay, coverage, pool, error, 0});
    folder_remove(folder);
    /* An observer knows inputs and labels by their places. */
    if (is_done && !replay->observe) {
        drop_unfinished(arena, coverage);
        earlier_keep_inputs(arena, coverage);
        coverage_sort(arena, coverage);
    }
    return is_done;
}

static bool run_suite(struct arena *arena, const struct program *program, const char *folder,
                      struct coverage *coverage, int *status, struct error *error)
{
    struct catalogue catalogue = catalogue_start(arena, coverage);
    struct record *record = record_open(folder, &catalogue, error);
    if (!record)
        return false;
    struct process process = {.arguments = program->command};
    strings_add(arena, &process.environment, string_format(arena, "FINECOV_RECORD=%s", folder));
    struct trace trace = {0};
    bool is_done = process_run(&process, status, error) &&
                   (!interrupt_is_pending() || FAIL(error, "interrupted")) &&
                   record_take(record, 1, &trace, error);
    record_close(record);
    LIST_PUSH(arena, coverage->inputs,
              (struct input_row){.path = coverage->program,
                                 .outcome = WIFSIGNALED(*status) ? INPUT_CRASHED : INPUT_EXITED});
    coverage_credit(arena, coverage, &trace, 1);
    if (is_done && coverage->labels.count == 0 && coverage->units.count > 0)
        return refuse_unlabelled(coverage, error);
    return is_done && (coverage->labels.count > 0 ||
                       FAIL(error, "no coverage was recorded by %s\n%s", coverage->program, rebuild_cure));
}

bool replay_suite(struct arena *arena, string_list command, struct coverage *coverage, int *status,
                  struct error *error)
{
    *coverage = (struct coverage){.program = words_join(arena, command, " ")};
    struct program program;
    const char *folder =
        program_inspect(arena, command, true, &program, error) ? folder_temporary(arena, error) : NULL;
    if (!folder)
        return false;
    bool is_done = run_suite(arena, &program, folder, coverage, status, error);
    folder_remove(folder);
    coverage_sort(arena, coverage);
    return is_done;
}
