#include "campaign/campaign.h"

#include "base/file.h"
#include "base/path.h"
#include "campaign/outcome.h"
#include "campaign/round.h"
#include "campaign/schedule.h"
#include "campaign/status.h"
#include "coverage/corpus.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { TICK_MS = 50, PATIENCE_MS = 10000 };

struct run {
    struct arena *arena;
    const struct campaign *campaign;
    struct campaign_folder folder;
    struct builds builds;
    struct harvest harvest;
    struct schedule schedule;
    struct round round; /* has no arena between rounds */
    struct outcome outcome;
    int64_t next_status_ms, next_collection_ms;
    struct trial_account *account; /* for a trial */
    bool has_warned_of_input;
    struct error *error;
};

const char *strategy_name(enum strategy strategy)
{
    static const char *const names[STRATEGY_COUNT] = {"frontier", "all", "plain"};
    return names[strategy];
}

static int64_t now_ms(const struct run *run)
{
    return clock_ms() - run->outcome.start_ms;
}

static struct round_record *last_round(const struct run *run)
{
    return &run->outcome.rounds.items[run->outcome.rounds.count - 1];
}

static void note_harvest(struct run *run, int64_t cost_ms)
{
    run->schedule.backlog_ms = run->harvest.backlog_ms;
    schedule_note(&run->schedule,
                  (struct sample){now_ms(run), run->harvest.covered, run->harvest.counts[FINDING_INPUT]},
                  cost_ms);
}

static bool gather(struct run *run, enum thoroughness thoroughness, struct error *error)
{
    int64_t spent_ms = run->harvest.spent_ms, start_ms = clock_ms();
    bool is_done = !run->round.arena || round_collect(&run->round, error);
    run->harvest.spent_ms += clock_ms() - start_ms;
    is_done = is_done && harvest_run(&run->harvest, thoroughness, error);
    note_harvest(run, run->harvest.spent_ms - spent_ms);
    return is_done;
}

static void warn_of_ignored_input(struct run *run)
{
    if (!run->harvest.is_uniform ||
        run->harvest.counts[FINDING_CRASH] + run->harvest.counts[FINDING_HANG] > 0 ||
        run->has_warned_of_input)
        return;
    run->has_warned_of_input = true;
    status_note("warning: no input has changed what the program does, so it may not be reading them\n  %s",
                run->builds.workshop.is_harness ? "check that the harness passes its data on to labelled code"
                : program_takes_file(run->campaign->target.arguments)
                    ? "check that it takes a file where @@ stands, and give -i an input that it accepts"
                    : "they are on its standard input; if it takes a file, put @@ among its arguments");
}

static void show_status(struct run *run)
{
    if (now_ms(run) < run->next_status_ms)
        return;
    status_show(&(struct status_line){.elapsed_ms = now_ms(run),
                                      .total_ms = run->campaign->time_ms,
                                      .labels = last_round(run)->labels,
                                      .progress = round_progress(&run->round),
                                      .covered = run->harvest.covered,
                                      .feasible = run->harvest.feasible,
                                      .frontier = last_round(run)->label_count,
                                      .bugs = run->harvest.triage.bugs.list.count});
    run->next_status_ms = now_ms(run) + status_pause_ms(now_ms(run));
}

/* The time of a find is that of its file, which AFL++ writes again when it trims it. */
static bool collect_promptly(struct run *run)
{
    enum { PAUSE_MS = 1000, COLLECTIONS = 200 };
    if (now_ms(run) < run->next_collection_ms)
        return true;
    int64_t pause_ms = run->campaign->time_ms / COLLECTIONS;
    run->next_collection_ms = now_ms(run) + (pause_ms > PAUSE_MS ? pause_ms : PAUSE_MS);
    return round_collect(&run->round, run->error);
}

/* Returns when it is time to rebuild, which sets `goes_on`, or to end. */
static bool watch_round(struct run *run, bool *goes_on)
{
    bool is_over = false;
    for (*goes_on = false; !*goes_on && now_ms(run) < schedule_end_ms(&run->schedule);
         poll(NULL, 0, TICK_MS)) {
        if (interrupt_is_pending() || !campaign_folder_check_room(&run->folder, run->error) ||
            !round_tend(&run->round, &is_over, run->error))
            return false;
        if (is_over) {
            status_note("%s has ended of its own accord", run->campaign->fuzzer->title);
            run->outcome.ending = ENDING_FUZZER;
            return true;
        }
        if (run->account && !collect_promptly(run))
            return false;
        /* A trial measures only for its frontier. */
        if ((!run->account || run->schedule.rebuilds) &&
            now_ms(run) >= schedule_next_harvest_ms(&run->schedule)) {
            if (!gather(run, HARVEST_QUICK, run->error))
                return false;
            *goes_on = schedule_wants_rebuild(&run->schedule, run->builds.spent_ms + run->harvest.spent_ms);
            if (now_ms(run) > run->schedule.first_round_ms + PATIENCE_MS)
                warn_of_ignored_input(run);
        }
        show_status(run);
    }
    return true;
}

static bool stop_round(struct run *run, struct error *error)
{
    struct round_record *record = last_round(run);
    round_stop(&run->round);
    record->end_ms = now_ms(run);
    record->progress = round_progress(&run->round);
    bool is_collected = round_collect(&run->round, error);
    round_free(&run->round, is_collected);
    run->harvest.spent_ms += now_ms(run) - record->end_ms;
    return is_collected;
}

/* Can run again after an interrupt. */
static bool end_round(struct run *run, enum thoroughness thoroughness, struct error *error)
{
    if (!run->round.arena)
        return gather(run, thoroughness, error);
    bool is_done = stop_round(run, error) && gather(run, thoroughness, error);
    last_round(run)->covered = run->harvest.covered;
    last_round(run)->corpus = run->harvest.counts[FINDING_INPUT];
    return is_done;
}

static bool needs_labelled_build(const struct run *run)
{
    LIST_EACH (bug, run->harvest.triage.bugs.list)
        if ((*bug)->class == BUG_LABELLED)
            return true;
    return false;
}

static bool build_labelled(struct run *run)
{
    struct builds *builds = &run->builds;
    bool is_all = run->campaign->strategy == STRATEGY_ALL;
    if ((is_all && builds->labelled.fuzzed.is_built) ||
        builds_make_labelled(builds, run->harvest.feasible, needs_labelled_build(run), run->error))
        return true;
    if (is_all || run->account || interrupt_is_pending() ||
        !campaign_folder_check_room(&run->folder, run->error))
        return false;
    status_warn(run->error,
                string_format(run->arena, "the campaign goes on with the %s build",
                              builds->labelled.fuzzed.is_built ? builds->labelled.fuzzed.name : "plain"));
    return true;
}

static bool start_round(struct run *run, bool is_plain)
{
    struct builds *builds = &run->builds;
    int64_t start_ms = now_ms(run);
    if (!is_plain && !build_labelled(run))
        return false;
    int64_t labelled_ms = now_ms(run) - start_ms;
    bool has_labels = builds->labelled.fuzzed.is_built;
    if ((!has_labels || run->campaign->plain_jobs > 0) && !builds_make_plain(builds, run->error))
        return false;
    if (!is_plain && run->campaign->strategy == STRATEGY_FRONTIER)
        campaign_folder_set_mature(run->arena, &run->folder);
    int64_t plain_ms =
        now_ms(run) - start_ms + builds->plain.fuzzed.shelved_ms + builds->plain.companion.shelved_ms;
    schedule_start_round(&run->schedule, now_ms(run), is_plain ? plain_ms : labelled_ms, is_plain);
    struct round_record record = {.labels = has_labels ? run->campaign->strategy : STRATEGY_PLAIN,
                                  .label_count = builds->labelled.label_count,
                                  .start_ms = now_ms(run)};
    LIST_PUSH(run->arena, run->outcome.rounds, record);
    status_note("round %zu: %s %s, from %zu input%s", run->outcome.rounds.count, run->campaign->fuzzer->title,
                has_labels ? string_format(run->arena, "with %zu labels", record.label_count)
                           : "without labels",
                run->harvest.counts[FINDING_INPUT], run->harvest.counts[FINDING_INPUT] == 1 ? "" : "s");
    run->next_status_ms = now_ms(run) + 1000;
    return round_start(&run->round, builds, run->outcome.rounds.count, run->error);
}

static bool run_rounds(struct run *run)
{
    enum strategy strategy = run->campaign->strategy;
    bool is_mature = run->harvest.counts[FINDING_INPUT] >= MATURE_INPUTS ||
                     campaign_folder_is_mature(run->arena, &run->folder);
    bool is_plain = strategy == STRATEGY_PLAIN || (strategy == STRATEGY_FRONTIER && !is_mature);
    note_harvest(run, run->harvest.spent_ms);
    for (bool goes_on = true; goes_on; is_plain = false)
        if (!start_round(run, is_plain) || !watch_round(run, &goes_on) ||
            (goes_on && !end_round(run, HARVEST_CRASHES, run->error)))
            return false;
    if (strategy == STRATEGY_FRONTIER && run->builds.labelled_count == 0 &&
        run->outcome.ending == ENDING_TIME)
        status_note(
            "warning: there was no time for a build with labels; give a longer --time, or run it again");
    return true;
}

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

/* Whatever has gone wrong, what was found is kept and reported. The first error stands. */
static bool finish(struct run *run, bool is_well)
{
    /* Ctrl-C also ends a program that our output is piped to. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    if (interrupt_is_pending()) {
        status_note("interrupted; finishing the report, which another Ctrl-C cuts short");
        interrupt_forget();
        run->outcome.ending = ENDING_INTERRUPT;
        is_well = true;
    }
    struct error later;
    if (run->harvest.backlog_ms > PATIENCE_MS)
        status_note("replaying under sanitizers, for about %lld s more",
                    (long long)run->harvest.backlog_ms / 1000);
    bool is_complete = end_round(run, HARVEST_ALL, is_well ? run->error : &later);
    is_well &= is_complete;
    run->outcome.ending = is_well || interrupt_is_pending() ? run->outcome.ending : ENDING_FAILURE;
    if (is_well && run->outcome.rounds.count > 0 && run->outcome.ending != ENDING_INTERRUPT)
        warn_of_ignored_input(run);
    triage_finish(&run->harvest.triage, is_complete);
    status_clear();
    return outcome_report(&run->outcome, &run->harvest, is_well ? run->error : &later) && is_well;
}

/* What a fuzzer has sorted stays sorted. Its crashes may need a sanitizer, or be fixed and make good seeds,
 * and to know its hangs again would take a timeout for each. */
static bool import_seeds(struct run *run, string_list seeds)
{
    LIST_EACH (path, seeds) {
        const char *parent = path_name(path_folder(run->arena, *path));
        bool is_hang = string_equals(parent, "hangs");
        struct kept kept;
        if (!campaign_folder_keep(run->arena, &run->folder, is_hang ? FINDING_HANG : FINDING_INPUT, *path,
                                  false, &kept, run->error) ||
            (string_equals(parent, "crashes") &&
             !campaign_folder_keep(run->arena, &run->folder, FINDING_CRASH, *path, false, &kept, run->error)))
            return false;
    }
    return true;
}

static bool check_bugs(const struct run *run)
{
    size_t count = run->harvest.triage.bugs.list.count;
    if (!run->campaign->fails_on_crash || (count == 0 && !run->harvest.has_new_unreproduced))
        return true;
    error_set(run->error, EXIT_BELOW_THRESHOLD, "%s\nsee %s",
              count == 0 ? "the program crashed, though not again on any one input"
                         : string_format(run->arena, "%zu distinct bug%s found", count,
                                         count == 1 ? " was" : "s were"),
              path_join(run->arena, run->folder.name, "report/index.html"));
    return false;
}

static bool start_clock(struct run *run)
{
    run->outcome.start_ms = clock_ms();
    run->builds.spent_ms = run->harvest.spent_ms = 0;
    *run->account = (struct trial_account){.start_ms = clock_date_ms(), .cpu_ms = -clock_cpu_ms()};
    return true;
}

/* Measuring the seeds is part of a frontier's cost. For the other strategies it is only a check. */
static bool run_as_trial(struct run *run)
{
    struct error later;
    bool is_well = run->schedule.rebuilds
                       ? builds_make_ahead(&run->builds, 0, run->error) && start_clock(run) &&
                             harvest_start(&run->harvest, &run->builds, run->error)
                       : harvest_start(&run->harvest, &run->builds, run->error) &&
                             builds_make_ahead(&run->builds, run->harvest.feasible, run->error) &&
                             start_clock(run);
    is_well = is_well && run_rounds(run);
    struct trial_account *account = run->account;
    account->elapsed_ms = now_ms(run);
    account->overhead_ms = run->builds.spent_ms + run->harvest.spent_ms;
    if (run->round.arena)
        is_well &= stop_round(run, is_well ? run->error : &later);
    account->cpu_ms += clock_cpu_ms();
    account->rounds = (int64_t)run->outcome.rounds.count;
    LIST_EACH (round, run->outcome.rounds) {
        account->executions += (int64_t)round->progress.executions;
        account->labelled_ms += round->labels == STRATEGY_PLAIN ? 0 : round->end_ms - round->start_ms;
    }
    return interrupt_is_pending() ? FAIL(run->error, "interrupted") : is_well;
}

static bool run_in_folder(struct run *run, string_list seeds)
{
    /* The seeds may lie in work/. With temporary files in there, even a kill leaves nothing elsewhere. */
    if (!import_seeds(run, seeds) || !campaign_folder_recover(run->arena, &run->folder, run->error))
        return false;
    setenv("TMPDIR", run->folder.scratch, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    run->builds.workshop =
        (struct workshop){.arena = run->arena, .campaign = run->campaign, .folder = &run->folder};
    if (!builds_start(&run->builds, run->error))
        return false;
    if (run->account)
        return run_as_trial(run);
    if (run->campaign->sanitizers && !builds_make_sanitized(&run->builds, run->error))
        return false;
    bool is_well = harvest_start(&run->harvest, &run->builds, run->error) && run_rounds(run);
    return run->harvest.has_coverage && finish(run, is_well) && check_bugs(run);
}

bool campaign_run_trial(struct arena *arena, const struct campaign *campaign, struct trial_account *account,
                        struct error *error)
{
    struct run run = {.arena = arena,
                      .campaign = campaign,
                      .schedule = {.arena = arena,
                                   .total_ms = campaign->time_ms,
                                   .chosen_round_ms = campaign->round_ms,
                                   .rebuilds = campaign->strategy == STRATEGY_FRONTIER,
                                   .is_exact = account != NULL},
                      .account = account,
                      .outcome.start_ms = clock_ms(),
                      .error = error};
    string_list seeds = {0};
    LIST_EACH (path, campaign->seeds)
        if (!corpus_add(arena, *path, &seeds, error))
            return false;
    bool is_done =
        campaign_folder_open(arena, campaign->folder, &run.folder, error) && run_in_folder(&run, seeds);
    campaign_folder_close(&run.folder);
    status_clear();
    return is_done;
}

bool campaign_run(struct arena *arena, const struct campaign *campaign, struct error *error)
{
    return campaign_run_trial(arena, campaign, NULL, error);
}
