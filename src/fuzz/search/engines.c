#include "fuzz/search/engines.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "coverage/inputs/corpus.h"
#include "fuzz/output/status.h"

#include <string.h>

enum { COLLECTING_MS = 500, BATCH = 64 };

static const char *work_of(const struct engines *engines)
{
    return path_folder(engines->arena, engines->folder->found);
}

static bool attend_jobs(struct engines *engines, bool are_more_seeds, struct error *error)
{
    struct job_orders orders = {engines->inbox.size, engines->turn_end_ms, are_more_seeds};
    for (size_t i = 0; i < engines->count; i++)
        if (!job_attend(&engines->jobs[i], orders, error))
            return false;
    return true;
}

/* The smallest first, so that those hold the labels. The jobs start on the first while the rest are read. */
static bool send_new(struct engines *engines, enum finding finding, struct error *error)
{
    string_list all = engines->folder->inventory->paths[finding], paths = {0};
    if (engines->sent[finding] == all.count)
        return true;
    struct arena *arena = arena_new();
    for (; engines->sent[finding] < all.count; engines->sent[finding]++)
        strings_add(arena, &paths, all.items[engines->sent[finding]]);
    corpus_sort_by_size(paths);
    bool is_sent = true;
    for (size_t i = 0; i < paths.count && is_sent; i++)
        is_sent = (!file_exists(paths.items[i]) ||
                   inbox_add_file(&engines->inbox, paths.items[i], engines->finder, error)) &&
                  (i % BATCH != 0 || attend_jobs(engines, true, error));
    arena_free(arena);
    return is_sent;
}

static bool send_closest(struct engines *engines, struct error *error)
{
    string_list paths = {0};
    bool is_sent = folder_list(engines->arena, work_of(engines), &paths, error);
    LIST_EACH (path, paths)
        if (string_starts_with(path_name(*path), "closest-"))
            is_sent = is_sent && inbox_add_closest(&engines->inbox, *path, error);
    engines->has_sent_closest = true;
    return is_sent;
}

bool engines_feed(struct engines *engines, bool are_more_seeds, struct error *error)
{
    return send_new(engines, FINDING_INPUT, error) &&
           (are_more_seeds || (send_new(engines, FINDING_CRASH, error) &&
                               (engines->has_sent_closest || send_closest(engines, error)))) &&
           attend_jobs(engines, are_more_seeds, error);
}

/* It is the newest of the inventory. All before it were sent, unless the engines have stopped. */
static bool pass_on(void *context, const char *path, unsigned job, bool exits, struct error *error)
{
    struct engines *engines = context;
    engines->sent[FINDING_INPUT]++;
    return (!engines->inbox.file || inbox_add_file(&engines->inbox, path, job, error)) &&
           (!engines->hand_back || engines->hand_back(engines->context, path, exits, error));
}

static bool send_tokens(struct engines *engines, struct error *error)
{
    size_t too_long = 0;
    LIST_EACH (token, engines->tokens) {
        too_long += token->length > SEARCH_MOST_TOKEN_BYTES;
        if (!inbox_add(&engines->inbox, ENTRY_TOKEN, 0, token, error))
            return false;
    }
    if (too_long > 0 || engines->tokens.count > SEARCH_MOST_TOKENS)
        status_note("some tokens are left out: the search takes the first %d that have at most %d bytes",
                    SEARCH_MOST_TOKENS, SEARCH_MOST_TOKEN_BYTES);
    return true;
}

bool engines_start(struct engines *engines, struct error *error)
{
    struct arena *arena = engines->arena;
    const char *work = work_of(engines);
    engines->jobs = ARENA_ARRAY(arena, struct job, engines->count);
    engines->finds =
        (struct finds){engines->folder, engines->subject, engines->timeout_ms, pass_on, engines, 0};
    struct search_settings settings = {.timeout_ms = (uint64_t)engines->timeout_ms,
                                       .left_out = engines->left_out,
                                       .takes_file = engines->subject->program.takes_file};
    if (snprintf(settings.folder, sizeof settings.folder, "%s", work) >= (int)sizeof settings.folder)
        return FAIL(error, "the path of %s is too long\ngive -o a shorter one", engines->folder->name);
    snprintf(settings.extension, sizeof settings.extension, "%s", engines->folder->extension);
    for (size_t i = 0; i < engines->count; i++) {
        settings.job = (uint32_t)i + 1;
        engines->jobs[i] = (struct job){.program = &engines->subject->program, .settings = settings};
        /* It tells of an entry in the inbox of the last search. */
        folder_remove(string_format(arena, "%s/loading-%zu", work, i + 1));
    }
    return folder_create(engines->folder->found, error) &&
           inbox_open(&engines->inbox, path_join(arena, work, "inbox"), error) &&
           send_tokens(engines, error) && engines_feed(engines, true, error);
}

static bool check_build(struct engines *engines, struct error *error)
{
    enum { ENOUGH_RUNS = 100 };
    const struct job_counts *counts = &engines->jobs[0].counts;
    if (counts->has_other_heap && !engines->has_warned_of_heap)
        status_note("warning: the bounds of heap blocks are not known, since the program does not use the "
                    "search's malloc\n"
                    "  link it without a sanitizer's allocator or one of its own, and with no version script "
                    "that hides malloc");
    engines->has_warned_of_heap |= counts->has_other_heap;
    return counts->labels > 0 || counts->lost_states > 0 || counts->executions < ENOUGH_RUNS ||
           FAIL(error,
                "%s has the search's runtime, but no labels\ncompile its C files from clean with "
                "FINECOV_MODE=search and CC=finecov-cc too, and check FINECOV_ALLOW and FINECOV_DENY",
                engines->subject->program.command.items[0]);
}

bool engines_attend(struct engines *engines, int64_t deadline_ms, struct error *error)
{
    int64_t end_ms = clock_ms() + COLLECTING_MS;
    return engines_feed(engines, false, error) && check_build(engines, error) &&
           finds_collect(&engines->finds, end_ms < deadline_ms ? end_ms : deadline_ms, deadline_ms, error);
}

struct job_counts engines_counts(const struct engines *engines)
{
    struct job_counts sum = engines->jobs ? engines->jobs[0].counts : (struct job_counts){0};
    for (size_t i = 1; i < engines->count && engines->jobs; i++) {
        const struct job_counts *counts = &engines->jobs[i].counts;
        sum.executions += counts->executions;
        sum.processes += counts->processes;
        sum.true_by_search += counts->true_by_search;
        sum.cpu_ms += counts->cpu_ms;
        sum.state_bytes += counts->state_bytes;
        sum.lost_states += counts->lost_states;
    }
    return sum;
}

void engines_stop(struct engines *engines)
{
    for (size_t i = 0; i < engines->count && engines->jobs; i++)
        job_ask_to_stop(&engines->jobs[i]);
    for (size_t i = 0; i < engines->count && engines->jobs; i++)
        job_close(&engines->jobs[i]);
    inbox_close(&engines->inbox);
}

bool engines_collect(struct engines *engines, int64_t deadline_ms, struct error *error)
{
    return !engines->jobs || finds_collect(&engines->finds, deadline_ms, deadline_ms, error);
}

json_t *engines_summary(const struct engines *engines, int64_t start_ms, int64_t searched_ms,
                        size_t handed_back)
{
    struct job_counts counts = engines_counts(engines);
    return json_pack(
        "{so so sI sI sI sI sI sI sI sI}", "seconds", json_of_ms_as_seconds(searched_ms), "first_run_seconds",
        counts.first_run_ms ? json_of_ms_as_seconds(counts.first_run_ms - start_ms) : json_null(),
        "executions", (json_int_t)counts.executions, "processes", (json_int_t)counts.processes, "lost_states",
        (json_int_t)counts.lost_states, "state_mib", (json_int_t)(counts.state_bytes >> 20),
        "vanished_crashes", (json_int_t)engines->finds.vanished, "handed_back", (json_int_t)handed_back,
        "labels_by_search", (json_int_t)counts.true_by_search, "labels_by_fuzzer",
        (json_int_t)counts.true_by_fuzzer);
}
