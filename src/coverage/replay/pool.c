#include "coverage/replay/pool.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/orphans.h"
#include "base/path.h"
#include "base/process.h"
#include "coverage/inputs/corpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct work {
    const struct pool *pool;
    struct runner *runners;
    int64_t *sizes; /* of the input of each */
    size_t runner_count;
    int64_t *starts_ms, hanging_ms, slowest_ms;
    number_list inputs;
    size_t started, finished;
    struct text bytes;
    struct orphans orphans;
    bool shows_progress;
    int64_t start_ms, shown_ms;
};

static struct input_row *row_of(const struct pool *pool, int64_t number)
{
    return &pool->catalogue->coverage->inputs.items[number - 1];
}

/* Some programs take the format from it. */
static const char *extension_of(const struct pool *pool, int64_t number)
{
    const char *own = corpus_extension_of(row_of(pool, number)->path),
               *usual = pool->program->conditions.extension;
    return !pool->program->takes_file || pool->program->is_harness ? "" : own[0] || !usual ? own : usual;
}

/* A server's arguments are fixed, so inputs of one extension run together. */
static int compare_extensions(const void *left, const void *right, void *pool)
{
    int64_t one = *(const int64_t *)left, other = *(const int64_t *)right;
    int order = strcmp(extension_of(pool, one), extension_of(pool, other));
    return order != 0 ? order : (one > other) - (one < other);
}

static void show_progress(struct work *work)
{
    enum { BAR_WIDTH = 30, PAUSE_MS = 100 };
    int64_t now_ms = clock_ms();
    if (!work->shows_progress || now_ms - work->shown_ms < PAUSE_MS)
        return;
    work->shown_ms = now_ms;
    int filled = (int)(work->finished * BAR_WIDTH / work->inputs.count);
    fprintf(stderr, "\r[%-*.*s] %zu of %zu inputs, %lld a second\033[K", BAR_WIDTH, filled,
            "##############################", work->finished, work->inputs.count,
            (long long)work->finished * 1000 / (now_ms - work->start_ms));
}

static bool start_next(struct work *work, struct runner *runner, struct error *error)
{
    while (runner->phase == PHASE_IDLE && work->started < work->inputs.count) {
        int64_t number = work->inputs.items[work->started++];
        struct input_row *input = row_of(work->pool, number);
        work->bytes.length = 0;
        if (input->bytes)
            text_add_bytes(&work->bytes, input->bytes, (size_t)input->size);
        if (input->bytes || file_read(input->path, &work->bytes, error)) {
            input->digest = hash_bytes(text_string(&work->bytes), work->bytes.length);
            work->sizes[runner - work->runners] = (int64_t)work->bytes.length;
            work->starts_ms[runner - work->runners] = clock_ms();
            return runner_start(runner, number, &work->bytes, extension_of(work->pool, number), error);
        }
        if (file_exists(input->path))
            return false;
        /* A fuzzer that is still running replaces files. */
        work->finished++;
    }
    return true;
}

static bool is_in_a_group(const struct work *work, pid_t child)
{
    for (size_t i = 0; i < work->runner_count; i++)
        if (child == work->runners[i].started)
            return true;
    pid_t group = getpgid(child);
    for (size_t i = 0; i < work->runner_count; i++)
        if (work->runners[i].phase != PHASE_IDLE && group == work->runners[i].group)
            return true;
    return false;
}

static bool belongs_to_runner(const void *context, pid_t child)
{
    const struct work *work = context;
    bool does = is_in_a_group(work, child);
    for (size_t i = 0; i < work->runner_count && !does; i++)
        does = work->runners[i].phase != PHASE_IDLE && runner_has_started(&work->runners[i], child);
    return does;
}

/* A child that has left its group, as a daemon does, gets as long to end as any other. */
static bool waits_for_daemon(const struct work *work, const struct runner *runner)
{
    pid_t children[MOST_LISTED_CHILDREN];
    size_t count = clock_ms() < runner->deadline_ms ? orphans_list(&work->orphans, children) : 0;
    for (size_t i = 0; i < count; i++)
        if (!is_in_a_group(work, children[i]) && runner_has_started(runner, children[i]))
            return true;
    return false;
}

static void shorten_timeout(struct work *work, const struct runner *runner)
{
    enum { LEAST_MS = 100, SLOWDOWN = 5 };
    int64_t run_ms = clock_ms() - work->starts_ms[runner - work->runners];
    if (runner->outcome == INPUT_TIMED_OUT)
        work->hanging_ms += run_ms;
    else if (run_ms > work->slowest_ms)
        work->slowest_ms = run_ms;
    int64_t timeout_ms = LEAST_MS + SLOWDOWN * work->slowest_ms;
    for (size_t i = 0; i < work->runner_count && work->hanging_ms > work->pool->most_hanging_ms; i++)
        work->runners[i].timeout_ms =
            timeout_ms < work->pool->timeout_ms ? timeout_ms : work->pool->timeout_ms;
}

static bool finish(struct work *work, struct runner *runner, struct error *error)
{
    const struct pool *pool = work->pool;
    runner->phase = PHASE_IDLE;
    /* A daemon would run on, and count for later inputs. */
    orphans_kill(&work->orphans, belongs_to_runner, work);
    if (!record_take(runner->record, runner->input, &runner->trace, error))
        return false;
    row_of(pool, runner->input)->outcome = runner->outcome;
    row_of(pool, runner->input)->size = work->sizes[runner - work->runners];
    if (pool->most_hanging_ms > 0)
        shorten_timeout(work, runner);
    if (pool->finish)
        pool->finish(pool->context, runner);
    work->finished++;
    return true;
}

static bool run_all(struct work *work, struct error *error)
{
    struct pollfd *events = ARENA_ARRAY(work->bytes.arena, struct pollfd, 2 * work->runner_count);
    int64_t deadline_ms = work->pool->deadline_ms;
    while (work->finished < work->inputs.count && (!deadline_ms || clock_ms() < deadline_ms)) {
        int64_t wait_ms = 100;
        for (size_t i = 0; i < work->runner_count; i++) {
            if (!start_next(work, &work->runners[i], error))
                return false;
            int64_t its_ms = runner_waits_for(&work->runners[i], &events[2 * i]);
            wait_ms = its_ms < wait_ms ? its_ms : wait_ms;
        }
        poll(events, 2 * work->runner_count, (int)wait_ms);
        if (interrupt_is_pending())
            return FAIL(error, "interrupted");
        for (size_t i = 0; i < work->runner_count; i++) {
            struct runner *runner = &work->runners[i];
            if (!runner_advance(runner, &events[2 * i], error) ||
                (runner->phase == PHASE_DONE && !waits_for_daemon(work, runner) &&
                 !finish(work, runner, error)))
                return false;
        }
        show_progress(work);
    }
    return true;
}

bool pool_run(const struct pool *pool, number_list inputs, struct error *error)
{
    struct arena *arena = arena_new();
    size_t jobs = pool->jobs < inputs.count ? pool->jobs : inputs.count;
    struct work work = {.pool = pool,
                        .runners = ARENA_ARRAY(arena, struct runner, jobs),
                        .sizes = ARENA_ARRAY(arena, int64_t, jobs),
                        .starts_ms = ARENA_ARRAY(arena, int64_t, jobs),
                        .inputs = inputs,
                        .bytes.arena = arena,
                        .shows_progress = isatty(STDERR_FILENO),
                        .start_ms = clock_ms(),
                        .shown_ms = clock_ms()};
    if (inputs.count > 0)
        qsort_r(inputs.items, inputs.count, sizeof *inputs.items, compare_extensions, (void *)pool);
    orphans_adopt(&work.orphans);
    bool is_going = true;
    for (size_t i = 0; i < jobs && is_going; i++) {
        is_going =
            runner_open(&work.runners[i], pool->program, string_format(arena, "%s/%zu", pool->folder, i),
                        pool->timeout_ms, pool->catalogue, error);
        work.runners[i].errors = pool->errors ? pool->errors : work.runners[i].errors;
        work.runner_count += is_going;
    }
    is_going = is_going && run_all(&work, error);
    for (; work.runner_count > 0; work.runner_count--) {
        runner_close(&work.runners[work.runner_count - 1]);
        folder_remove(work.runners[work.runner_count - 1].folder);
    }
    orphans_release(&work.orphans);
    fputs(work.shown_ms > work.start_ms + 1 ? "\r\033[K" : "", stderr);
    arena_free(arena);
    return is_going;
}
