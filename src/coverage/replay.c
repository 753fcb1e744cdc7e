#include "coverage/replay.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "coverage/corpus.h"
#include "coverage/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

static const char rebuild_cure[] =
    "the program holds no labels, so it was probably not built for measuring\n"
    "rebuild it from clean with CC=finecov-cc FINECOV_MODE=measure, then run this again";

struct job {
    struct arena *arena;
    struct replay *replay;
    struct coverage *coverage;
    struct pool pool;
    struct error *error;
};

/* The rows of one content that no file of this corpus has been matched with yet. */
struct matches {
    number_list numbers;
    size_t taken;
};

/* Returns the inputs that the coverage lacks. A known one is found by its bytes, since fuzzers rename files.
 */
static string_list leave_out_known(struct job *job)
{
    struct coverage *coverage = job->coverage;
    struct text bytes = {.arena = arena_new()};
    struct map known = {.arena = bytes.arena};
    for (size_t i = 0; i < coverage->inputs.count; i++) {
        uint64_t digest = coverage->inputs.items[i].digest;
        struct matches *matches = map_slot(&known, &digest, sizeof digest, sizeof *matches);
        LIST_PUSH(known.arena, matches->numbers, (int64_t)i + 1);
    }
    string_list unknown = {0};
    LIST_EACH (path, job->replay->inputs) {
        struct error ignored;
        bytes.length = 0;
        bool is_read = file_read(*path, &bytes, &ignored);
        uint64_t digest = hash_bytes(text_string(&bytes), bytes.length);
        struct matches *matches = is_read ? map_find(&known, &digest, sizeof digest) : NULL;
        if (matches && matches->taken < matches->numbers.count)
            coverage->inputs.items[matches->numbers.items[matches->taken++] - 1].path = *path;
        else
            strings_add(job->arena, &unknown, *path);
    }
    arena_free(bytes.arena);
    return unknown;
}

/* Libraries are not in the program's own file. So the inputs that first loaded each unit run again, and must
 * load the same ones. Where such an input is gone, another may do. */
static bool check_build(struct job *job, bool *is_same)
{
    struct coverage probed = {0};
    struct catalogue catalogue = catalogue_start(job->arena, &probed);
    struct pool pool = job->pool;
    pool.catalogue = &catalogue;
    number_list numbers = {0};
    string_list paths = {0};
    LIST_EACH (unit, job->coverage->units) {
        const char *path = job->coverage->inputs.items[unit->first_input - 1].path;
        path = file_is_regular(path) ? path : job->replay->inputs.items[0];
        if (strings_contain(paths, path))
            continue;
        strings_add(job->arena, &paths, path);
        LIST_PUSH(job->arena, probed.inputs, (struct input_row){.path = path});
        LIST_PUSH(job->arena, numbers, (int64_t)paths.count);
    }
    if (!pool_run(&pool, numbers, job->error))
        return false;
    *is_same = probed.units.count <= job->coverage->units.count;
    LIST_EACH (unit, job->coverage->units)
        *is_same &= catalogue_has_loaded(&catalogue, unit->name);
    return true;
}

static void credit(void *context, const struct runner *runner)
{
    const struct job *job = context;
    coverage_credit(job->coverage, &runner->before_fork, runner->input);
    coverage_credit(job->coverage, &runner->trace, runner->input);
    if (job->replay->observe)
        job->replay->observe(job->replay->context, job->coverage, runner);
}

static void drop_vanished(struct arena *arena, struct coverage *coverage)
{
    int64_t *numbers = ARENA_ARRAY(arena, int64_t, coverage->inputs.count + 1), count = 0;
    for (size_t i = 0; i < coverage->inputs.count; i++) {
        if (coverage->inputs.items[i].size < 0)
            continue;
        coverage->inputs.items[count++] = coverage->inputs.items[i];
        numbers[i + 1] = count;
    }
    coverage->inputs.count = (size_t)count;
    LIST_EACH (label, coverage->labels)
        label->first_input = numbers[label->first_input];
    LIST_EACH (unit, coverage->units)
        unit->first_input = numbers[unit->first_input];
}

static bool explain_silence(struct job *job)
{
    struct pool pool = job->pool;
    pool.finish = NULL;
    pool.errors = path_join(job->arena, pool.folder, "errors");
    if (!pool_run(&pool, (number_list){&(int64_t){1}, 1, 0}, job->error))
        return false;
    const char *last_words = file_size(pool.errors) < 4096 ? file_tail(job->arena, pool.errors, 1) : "";
    if (strstr(last_words, "error while loading shared libraries"))
        return FAIL(job->error, "%s\nset LD_LIBRARY_PATH to the folder of that library", last_words);
    if (strstr(last_words, "symbol lookup error"))
        return FAIL(job->error, "%s\nif the program does not need that symbol, set LD_BIND_LAZY=1",
                    last_words);
    return FAIL(job->error, "no coverage was recorded by %s on any of %zu inputs\n%s", job->coverage->program,
                job->replay->inputs.count, rebuild_cure);
}

static bool run(struct job *job)
{
    struct replay *replay = job->replay;
    struct coverage *coverage = job->coverage;
    bool is_same = coverage->program && coverage->build == job->pool.program->build;
    string_list paths = is_same ? leave_out_known(job) : replay->inputs;
    if (is_same && !check_build(job, &is_same))
        return false;
    replay->is_other_build = coverage->program && !is_same;
    if (!is_same) {
        *coverage = (struct coverage){.build = job->pool.program->build};
        paths = replay->inputs;
    }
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
    bool is_done =
        pool_run(&job->pool, numbers, job->error) && (coverage->labels.count > 0 || explain_silence(job));
    job->pool.catalogue = NULL;
    return is_done;
}

bool replay_run(struct arena *arena, struct replay *replay, struct coverage *coverage, struct error *error)
{
    struct program program;
    if (!program_inspect(arena, replay->command, false, &program, error))
        return false;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const char *folder = folder_temporary(arena, error);
    if (!folder)
        return false;
    struct pool pool = {.program = &program,
                        .folder = folder,
                        .timeout_ms = replay->timeout_ms,
                        .jobs = replay->jobs ? replay->jobs : 1};
    bool is_done = run(&(struct job){arena, replay, coverage, pool, error});
    folder_remove(folder);
    /* An observer knows inputs and labels by their places. */
    if (is_done && !replay->observe) {
        drop_vanished(arena, coverage);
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
    coverage_credit(coverage, &trace, 1);
    return is_done && (coverage->labels.count > 0 ||
                       FAIL(error, "no coverage was recorded by %s\n%s", coverage->program, rebuild_cure));
}

bool replay_suite(struct arena *arena, string_list command, struct coverage *coverage, int *status,
                  struct error *error)
{
    struct text words = {.arena = arena};
    LIST_EACH (word, command)
        text_add_format(&words, "%s%s", word == command.items ? "" : " ", *word);
    *coverage = (struct coverage){.program = text_string(&words)};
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
