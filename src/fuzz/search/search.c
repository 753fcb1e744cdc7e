#include "fuzz/search/search.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "coverage/inputs/corpus.h"
#include "coverage/inputs/given_inputs.h"
#include "fuzz/output/checks.h"
#include "fuzz/output/status.h"
#include "fuzz/search/result.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/resource.h>

enum { TICK_MS = 40, CHECKING_MS = 500, LAST_CHECKING_MS = 3000, REPORTING_SLOWDOWN = 10 };

/* Reading the fuzzer's folder takes at most one part in so many of the time. */
enum { LEAST_SYNC_PAUSE_MS = 500, SYNC_SHARE = 100 };

struct run {
    struct arena *arena;
    const struct search *search;
    struct campaign_folder folder;
    struct subject subject;
    struct sync sync;
    struct checks checks;
    struct engines engines;
    struct search_result result;
    int64_t next_sync_ms, next_status_ms, last_status_ms;
    uint64_t last_executions;
    struct error *error;
};

static void show_status(struct run *run)
{
    int64_t now_ms = clock_ms(), elapsed_ms = now_ms - run->result.start_ms;
    if (now_ms < run->next_status_ms)
        return;
    struct job_counts counts = engines_counts(&run->engines);
    size_t bugs = bugs_count_failing(&run->checks.triage.bugs);
    char words[256];
    snprintf(words, sizeof words,
             "%" PRIu64 " exec/s, %" PRIu64 " labels true, %" PRIu64 " aimed at, corpus %zu, %zu bug%s",
             (counts.executions - run->last_executions) * 1000 / (uint64_t)(now_ms - run->last_status_ms),
             counts.true_labels, counts.open_labels, run->folder.inventory->paths[FINDING_INPUT].count, bugs,
             bugs == 1 ? "" : "s");
    status_show(elapsed_ms, run->search->time_ms, words);
    run->last_executions = counts.executions;
    run->last_status_ms = now_ms;
    run->next_status_ms = now_ms + status_pause_ms(elapsed_ms);
}

/* The engines start on the smallest while the rest are copied. */
static bool add_inputs(struct arena *arena, struct run *run, string_list paths, bool may_be_gone)
{
    enum { BATCH = 64 };
    corpus_sort_by_size(paths);
    for (size_t i = 0; i < paths.count; i++)
        if (!campaign_folder_keep(arena, &run->folder, FINDING_INPUT, paths.items[i], may_be_gone,
                                  &(struct kept){0}, run->error) ||
            (i % BATCH == 0 && !engines_feed(&run->engines, true, run->error)))
            return false;
    return true;
}

static bool take_from_fuzzer(struct run *run)
{
    int64_t start_ms = clock_ms();
    if (!run->search->sync || start_ms < run->next_sync_ms)
        return true;
    struct arena *arena = arena_new();
    string_list paths = {0};
    sync_list_new(arena, &run->sync, &paths);
    sync_remind(&run->sync);
    run->next_sync_ms =
        clock_ms() + LEAST_SYNC_PAUSE_MS + (clock_ms() - start_ms) * (paths.count > 0 ? 1 : SYNC_SHARE);
    bool is_added = add_inputs(arena, run, paths, true);
    arena_free(arena);
    return is_added;
}

static bool hand_back(void *context, const char *path, bool exits, struct error *error)
{
    return sync_give(context, path, exits, error);
}

static bool supervise(struct run *run)
{
    int64_t end_ms = run->result.start_ms + run->search->time_ms;
    /* However short the time, the program gets to start. */
    while (!interrupt_is_pending() && (clock_ms() < end_ms || run->engines.jobs[0].counts.executions < 2)) {
        if (!campaign_folder_check_room(&run->folder, run->error) ||
            !engines_attend(&run->engines, INT64_MAX, run->error) ||
            !checks_run(&run->checks, clock_ms() + CHECKING_MS, false, run->error) || !take_from_fuzzer(run))
            return interrupt_is_pending();
        show_status(run);
        poll(NULL, 0, TICK_MS);
    }
    return true;
}

static const struct subject *find_build(void *context, enum build_kind build)
{
    return build == BUILD_SEARCH ? context : NULL;
}

static void announce(const struct bug *bug)
{
    status_note_bug(bug->is_fixed                   ? "fixed"
                    : bug->class == BUG_UNCONFIRMED ? "found, unconfirmed"
                                                    : "found",
                    bug);
}

static bool prepare(struct run *run, string_list seeds)
{
    struct arena *arena = run->arena;
    const struct search *search = run->search;
    struct program *program = &run->subject.program;
    if (program->takes_file && !program->is_harness)
        campaign_folder_choose_extension(arena, &run->folder, NULL, seeds);
    program->conditions.extension = run->folder.extension;
    if (!program_time_startup(program, run->error) ||
        !campaign_folder_recover(arena, &run->folder, run->error) ||
        !campaign_folder_take_inventory(arena, &run->folder, run->error))
        return false;
    run->subject.root = run->subject.home = path_absolute(arena, ".");
    strings_add(arena, &run->subject.detects, "search");
    run->checks.triage = (struct triage){
        .arena = arena,
        .settings = string_format(arena, "finecov search -- %s", words_join(arena, search->command, " ")),
        .timeout_ms = search->timeout_ms * REPORTING_SLOWDOWN,
        .find_build = find_build,
        .announce = announce,
        .context = &run->subject};
    checks_open(&run->checks, &run->folder);
    run->engines = (struct engines){.arena = arena,
                                    .folder = &run->folder,
                                    .subject = &run->subject,
                                    .tokens = search->tokens,
                                    .timeout_ms = search->timeout_ms,
                                    .count = search->jobs,
                                    .left_out = search->left_out,
                                    .hand_back = search->sync ? hand_back : NULL,
                                    .context = &run->sync,
                                    .turn_end_ms = INT64_MAX};
    return true;
}

static bool finish(struct run *run, bool is_well)
{
    struct search_result *result = &run->result;
    result->ended_by = !is_well ? "failure" : interrupt_is_pending() ? "interrupt" : "time";
    if (interrupt_is_pending()) {
        status_note("interrupted; finishing the report, which another Ctrl-C cuts short");
        interrupt_forget();
    }
    engines_stop(&run->engines);
    status_clear();
    result->end_ms = clock_ms();
    struct job_counts counts = engines_counts(&run->engines);
    if (!is_well && counts.executions == 0)
        return false;
    /* The first error is the one to report. */
    struct error later, *error = is_well ? run->error : &later;
    bool is_checked = engines_collect(&run->engines, INT64_MAX, error);
    do
        is_checked = is_checked && checks_run(&run->checks, clock_ms() + LAST_CHECKING_MS, true, error);
    while (is_checked && checks_count_left(&run->checks) > 0);
    triage_finish(&run->checks.triage);
    result->engines = &run->engines;
    result->bugs = &run->checks.triage.bugs;
    result->sync = run->search->sync ? &run->sync : NULL;
    return is_checked && (is_well || counts.labels > 0) &&
           result_report(run->arena, run->search, result, error) && is_well;
}

static bool check_threshold(const struct run *run)
{
    size_t count = bugs_count_failing(&run->checks.triage.bugs);
    if (!run->search->fails_on_crash || count == 0)
        return true;
    error_set(run->error, EXIT_BELOW_THRESHOLD, "%zu bug%s found\n%s/bugs has an input and a script for each",
              count, count == 1 ? " was" : "s were", run->folder.name);
    return false;
}

bool search_run(struct arena *arena, const struct search *search, struct error *error)
{
    struct run run = {.arena = arena, .search = search, .result.start_ms = clock_ms(), .error = error};
    run.last_status_ms = run.result.start_ms;
    run.next_status_ms = run.result.start_ms + 1000;
    if (!program_inspect(arena, search->command, false, &run.subject.program, error) ||
        !job_check_program(&run.subject.program, error) ||
        (search->sync && !sync_open(arena, search->sync, search->folder, &run.sync, error)))
        return false;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct given_inputs seeds;
    run.folder.lock = run.folder.work_lock = -1;
    bool is_done =
        given_inputs_open(arena, search->seeds, &seeds, error) &&
        campaign_folder_open(arena, search->folder, NULL, &run.folder, error) && prepare(&run, seeds.paths) &&
        finish(&run, engines_start(&run.engines, error) && add_inputs(arena, &run, seeds.paths, false) &&
                         take_from_fuzzer(&run) && supervise(&run)) &&
        check_threshold(&run);
    given_inputs_close(&seeds);
    campaign_folder_close(&run.folder);
    return is_done;
}
