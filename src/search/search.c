#include "search/search.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "campaign/status.h"
#include "coverage/corpus.h"
#include "search/result.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { TICK_MS = 40, COLLECTING_MS = 500 };

/* Reading the fuzzer's folder takes at most one part in so many of the time. */
enum { LEAST_SYNC_PAUSE_MS = 500, SYNC_SHARE = 100 };

struct run {
    struct arena *arena;
    const struct search *search;
    struct campaign_folder folder;
    const char *work;
    struct program program;
    struct inbox inbox;
    struct sync sync;
    struct confirmer confirmer;
    struct finds finds;
    struct job *jobs;
    struct search_result result;
    int64_t next_sync_ms, next_status_ms, last_status_ms;
    uint64_t last_executions;
    bool has_warned_of_heap;
    struct error *error;
};

static bool attend_jobs(struct run *run, bool has_more_seeds)
{
    for (size_t i = 0; i < run->search->jobs; i++)
        if (!job_attend(&run->jobs[i], run->inbox.size, has_more_seeds, run->error))
            return false;
    return true;
}

static struct job_counts sum_counts(const struct run *run)
{
    struct job_counts sum = run->jobs[0].counts;
    for (size_t i = 1; i < run->search->jobs; i++) {
        const struct job_counts *counts = &run->jobs[i].counts;
        sum.executions += counts->executions;
        sum.processes += counts->processes;
        sum.state_bytes += counts->state_bytes;
        sum.lost_states += counts->lost_states;
    }
    return sum;
}

static size_t count_crashing_bugs(const struct run *run)
{
    size_t count = 0;
    LIST_EACH (bug, run->confirmer.bugs.list)
        count += (*bug)->class == BUG_CRASH;
    return count;
}

static void show_status(struct run *run)
{
    int64_t now_ms = clock_ms(), elapsed_ms = now_ms - run->result.start_ms;
    if (now_ms < run->next_status_ms)
        return;
    struct job_counts counts = sum_counts(run);
    size_t bugs = count_crashing_bugs(run);
    char words[256];
    snprintf(words, sizeof words,
             "%" PRIu64 " exec/s, %" PRIu64 " labels true, %" PRIu64 " aimed at, corpus %zu, %zu bug%s",
             (counts.executions - run->last_executions) * 1000 / (uint64_t)(now_ms - run->last_status_ms),
             counts.true_labels, counts.open_labels, run->finds.counts[FINDING_INPUT], bugs,
             bugs == 1 ? "" : "s");
    status_show_words(elapsed_ms, run->search->time_ms, words);
    run->last_executions = counts.executions;
    run->last_status_ms = now_ms;
    run->next_status_ms = now_ms + status_pause_ms(elapsed_ms);
}

struct sized_path {
    const char *path;
    size_t size;
};

static int compare_sizes(const void *left, const void *right)
{
    size_t one = ((const struct sized_path *)left)->size, other = ((const struct sized_path *)right)->size;
    return (one > other) - (one < other);
}

enum source { SOURCE_CAMPAIGN, SOURCE_USER, SOURCE_FUZZER };

/* The smallest first, so that those hold the labels. The jobs start on the first while the rest are copied.
 */
static bool send_inputs(struct arena *arena, struct run *run, string_list paths, enum source source)
{
    enum { BATCH = 64 };
    struct sized_path *sorted = ARENA_ARRAY(arena, struct sized_path, paths.count + 1);
    for (size_t i = 0; i < paths.count; i++)
        sorted[i] = (struct sized_path){paths.items[i], file_size(paths.items[i])};
    qsort(sorted, paths.count, sizeof *sorted, compare_sizes);
    for (size_t i = 0; i < paths.count; i++) {
        bool is_sent = source == SOURCE_CAMPAIGN
                           ? inbox_add_file(&run->inbox, sorted[i].path, 0, run->error)
                           : finds_add_seed(&run->finds, sorted[i].path, source == SOURCE_FUZZER, run->error);
        if (!is_sent || (i % BATCH == 0 && !attend_jobs(run, true)))
            return false;
    }
    return true;
}

static bool take_from_fuzzer(struct run *run)
{
    int64_t start_ms = clock_ms();
    if (!run->finds.sync || start_ms < run->next_sync_ms)
        return true;
    struct arena *arena = arena_new();
    string_list paths = {0};
    sync_list_new(arena, &run->sync, &paths);
    run->next_sync_ms =
        clock_ms() + LEAST_SYNC_PAUSE_MS + (clock_ms() - start_ms) * (paths.count > 0 ? 1 : SYNC_SHARE);
    bool is_sent = send_inputs(arena, run, paths, SOURCE_FUZZER);
    arena_free(arena);
    return is_sent;
}

static bool send_tokens(struct run *run)
{
    size_t too_long = 0;
    LIST_EACH (token, run->search->tokens) {
        too_long += token->length > SEARCH_MOST_TOKEN_BYTES;
        if (!inbox_add(&run->inbox, ENTRY_TOKEN, 0, token, run->error))
            return false;
    }
    if (too_long > 0 || run->search->tokens.count > SEARCH_MOST_TOKENS)
        status_note("some tokens are left out: the search takes the first %d that have at most %d bytes",
                    SEARCH_MOST_TOKENS, SEARCH_MOST_TOKEN_BYTES);
    return true;
}

static bool send_closest(struct run *run)
{
    string_list paths = {0};
    bool is_sent = folder_list(run->arena, run->work, &paths, run->error);
    LIST_EACH (path, paths)
        if (string_starts_with(path_name(*path), "closest-"))
            is_sent = is_sent && inbox_add_closest(&run->inbox, *path, run->error);
    return is_sent;
}

static bool load(struct run *run, string_list seeds)
{
    string_list corpus = {0};
    return send_tokens(run) &&
           folder_list(run->arena, run->folder.findings[FINDING_INPUT], &corpus, run->error) &&
           send_inputs(run->arena, run, corpus, SOURCE_CAMPAIGN) &&
           send_inputs(run->arena, run, seeds, SOURCE_USER) && take_from_fuzzer(run) &&
           send_inputs(run->arena, run, run->finds.earlier_crashes, SOURCE_CAMPAIGN) && send_closest(run);
}

static bool check_build(struct run *run)
{
    enum { ENOUGH_RUNS = 100 };
    const struct job_counts *counts = &run->jobs[0].counts;
    if (counts->has_other_heap && !run->has_warned_of_heap)
        status_note("warning: the bounds of heap blocks are not known, since the program does not use the "
                    "search's malloc\n"
                    "  link it without a sanitizer's allocator or one of its own, and with no version script "
                    "that hides malloc");
    run->has_warned_of_heap |= counts->has_other_heap;
    return counts->labels > 0 || counts->lost_states > 0 || counts->executions < ENOUGH_RUNS ||
           FAIL(run->error,
                "%s has the search's runtime, but no labels\ncompile its C files from clean with "
                "FINECOV_MODE=search "
                "and CC=finecov-cc too, and check FINECOV_ALLOW and FINECOV_DENY",
                run->search->command.items[0]);
}

static bool supervise(struct run *run)
{
    int64_t end_ms = run->result.start_ms + run->search->time_ms;
    /* However short the time, the program gets to start. */
    while (!interrupt_is_pending() && (clock_ms() < end_ms || run->jobs[0].counts.executions < 2)) {
        if (!attend_jobs(run, false) || !check_build(run) ||
            !campaign_folder_check_room(&run->folder, run->error) ||
            !finds_collect(&run->finds, clock_ms() + COLLECTING_MS, run->error) || !take_from_fuzzer(run))
            return interrupt_is_pending();
        show_status(run);
        poll(NULL, 0, TICK_MS);
    }
    return true;
}

/* So that a sanitizer's report counts as a crash. */
static void add_sanitizer_options(struct arena *arena, struct program *program)
{
    static const char *const names[] = {"ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!getenv(names[i]))
            strings_add(arena, &program->environment,
                        string_format(arena, "%s=halt_on_error=1:abort_on_error=1:detect_leaks=0:symbolize=0",
                                      names[i]));
}

static bool prepare(struct run *run)
{
    struct arena *arena = run->arena;
    const struct search *search = run->search;
    run->work = path_join(arena, run->folder.work, "search");
    struct search_settings settings = {.timeout_ms = (uint64_t)search->timeout_ms,
                                       .left_out = search->left_out,
                                       .takes_file = run->program.takes_file};
    if (snprintf(settings.folder, sizeof settings.folder, "%s", run->work) >= (int)sizeof settings.folder)
        return FAIL(run->error, "the path of %s is too long\ngive -o a shorter one", search->folder);
    for (size_t i = 0; i < search->jobs; i++) {
        settings.job = (uint32_t)i + 1;
        run->jobs[i] = (struct job){.program = &run->program, .settings = settings};
        /* It tells of an entry in the inbox of the last search. */
        folder_remove(string_format(arena, "%s/loading-%zu", run->work, i + 1));
    }
    run->confirmer = (struct confirmer){arena,
                                        &run->program,
                                        path_join(arena, run->folder.path, "bugs"),
                                        run->folder.scratch,
                                        search->timeout_ms,
                                        .by_identity.arena = arena};
    run->finds =
        (struct finds){&run->folder, path_join(arena, run->work, "found"), &run->confirmer,
                       &run->inbox,  search->sync ? &run->sync : NULL,     .counted_crashes.arena = arena};
    return campaign_folder_recover(arena, &run->folder, run->error) &&
           finds_start(arena, &run->finds, run->error) &&
           inbox_open(&run->inbox, path_join(arena, run->work, "inbox"), run->error);
}

static bool finish(struct run *run, bool is_well)
{
    run->result.ended_by = !is_well ? "failure" : interrupt_is_pending() ? "interrupt" : "time";
    if (interrupt_is_pending()) {
        status_note("interrupted; finishing the report, which another Ctrl-C cuts short");
        interrupt_forget();
    }
    for (size_t i = 0; i < run->search->jobs; i++)
        job_ask_to_stop(&run->jobs[i]);
    for (size_t i = 0; i < run->search->jobs; i++)
        job_close(&run->jobs[i]);
    status_clear();
    run->result.end_ms = clock_ms();
    run->result.counts = sum_counts(run);
    if (!is_well && run->result.counts.executions == 0)
        return false;
    /* The first error is the one to report. */
    struct error later, *error = is_well ? run->error : &later;
    bool is_collected = finds_collect(&run->finds, INT64_MAX, error);
    bugs_sort(&run->confirmer.bugs);
    return is_collected && (is_well || run->result.counts.labels > 0) &&
           result_report(run->arena, run->search, &run->finds, &run->result, error) && is_well;
}

static bool check_threshold(const struct run *run)
{
    size_t count = count_crashing_bugs(run);
    if (!run->search->fails_on_crash || count == 0)
        return true;
    error_set(run->error, EXIT_BELOW_THRESHOLD, "%zu bug%s found\n%s/bugs has an input and a script for each",
              count, count == 1 ? " was" : "s were", run->folder.name);
    return false;
}

bool search_run(struct arena *arena, const struct search *search, struct error *error)
{
    struct run run = {.arena = arena,
                      .search = search,
                      .jobs = ARENA_ARRAY(arena, struct job, search->jobs),
                      .result.start_ms = clock_ms(),
                      .error = error};
    run.last_status_ms = run.result.start_ms;
    run.next_status_ms = run.result.start_ms + 1000;
    string_list seeds = {0};
    LIST_EACH (path, search->seeds)
        if (!corpus_add(arena, *path, &seeds, error))
            return false;
    if (!program_inspect(arena, search->command, false, &run.program, error) ||
        !job_check_program(&run.program, error) ||
        (search->sync && !sync_open(arena, search->sync, search->folder, &run.sync, error)))
        return false;
    add_sanitizer_options(arena, &run.program);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    bool is_done = campaign_folder_open(arena, search->folder, &run.folder, error) && prepare(&run) &&
                   finish(&run, load(&run, seeds) && supervise(&run)) && check_threshold(&run);
    inbox_close(&run.inbox);
    campaign_folder_close(&run.folder);
    return is_done;
}
