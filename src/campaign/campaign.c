#include "campaign/campaign.h"

#include "base/file.h"
#include "campaign/outcome.h"
#include "campaign/seeds.h"
#include "campaign/status.h"
#include "campaign/work_folder.h"
#include "coverage/given_inputs.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { TICK_MS = 50, PATIENCE_MS = 10000 };

/* Checking for bugs goes in slices, between which the cores are shared out again. */
enum {
    CHECKING_MS = 1000,
    PAUSE_PER_CHECK = 3,
    LEAST_CHECKING_PAUSE_MS = 500,
    LONGEST_CHECKING_PAUSE_MS = 5000
};

const struct strategy *const strategies[] = {&strategy_search, &strategy_frontier, &strategy_all,
                                             &strategy_plain, NULL};

struct run {
    struct course course;
    int64_t next_status_ms, next_check_ms, last_status_ms, builds_end_ms;
    uint64_t last_executions;
    bool has_warned_of_input;
};

static struct round_record *last_round(const struct course *course)
{
    return &course->rounds.items[course->rounds.count - 1];
}

static void warn_of_ignored_input(struct run *run)
{
    const struct course *course = &run->course;
    const string_list *paths = course->folder.inventory->paths;
    if (!course->harvest.is_uniform || paths[FINDING_CRASH].count + paths[FINDING_HANG].count > 0 ||
        run->has_warned_of_input)
        return;
    run->has_warned_of_input = true;
    status_note("warning: no input has changed what the program does, so it may not be reading them\n  %s",
                course->builds.workshop.is_harness
                    ? "check that the harness passes its data on to labelled code"
                : program_takes_file(course->campaign->target.arguments)
                    ? "check that it takes a file where @@ stands, and give -i an input that it accepts"
                    : "they are on its standard input; if it takes a file, put @@ among its arguments");
}

/* With the search beside it, the fuzzer's own idea of its speed is off. */
static void show_status(struct run *run)
{
    const struct course *course = &run->course;
    int64_t now_ms = course_now_ms(course);
    if (now_ms < run->next_status_ms)
        return;
    struct progress progress = round_progress(&course->round);
    uint64_t executions = progress.executions + engines_counts(&course->search.engines).executions;
    if (course->search.engines.jobs && executions >= run->last_executions)
        progress.per_second =
            (executions - run->last_executions) * 1000 / (uint64_t)(now_ms - run->last_status_ms);
    struct text line = {.arena = arena_new()};
    size_t bugs = bugs_count_failing(&course->harvest.checks.triage.bugs);
    text_add_format(&line, "%" PRIu64 " exec/s, %" PRIu64 " edges, ", progress.per_second, progress.edges);
    if (course->harvest.has_coverage)
        text_add_format(&line, "%zu/%zu labels, ", course->harvest.covered, course->harvest.feasible);
    text_add_format(&line, "%s, %zu bug%s", course->campaign->strategy->describe(line.arena, course), bugs,
                    bugs == 1 ? "" : "s");
    status_show(now_ms, course->campaign->time_ms, text_string(&line));
    arena_free(line.arena);
    run->last_executions = executions;
    run->last_status_ms = now_ms;
    run->next_status_ms = now_ms + status_pause_ms(now_ms);
}

/* A backlog takes at most a quarter of the time. */
static bool check_for_bugs(struct run *run)
{
    struct course *course = &run->course;
    int64_t start_ms = course_now_ms(course);
    /* Measuring sets aside the seeds that hang, which would take far longer under a sanitizer. */
    if (start_ms < run->next_check_ms || (builds_measuring(&course->builds) && !course->harvest.has_measured))
        return true;
    bool is_done = harvest_check(&course->harvest, clock_ms() + CHECKING_MS, false, course->error);
    int64_t pause_ms = (course_now_ms(course) - start_ms) * PAUSE_PER_CHECK, usual_ms = start_ms / 20;
    usual_ms = usual_ms < LEAST_CHECKING_PAUSE_MS     ? LEAST_CHECKING_PAUSE_MS
               : usual_ms < LONGEST_CHECKING_PAUSE_MS ? usual_ms
                                                      : LONGEST_CHECKING_PAUSE_MS;
    run->next_check_ms = course_now_ms(course) + (pause_ms > usual_ms ? pause_ms : usual_ms);
    course->schedule.backlog_ms = checks_backlog_ms(&course->harvest.checks);
    return is_done;
}

/* The time of a find is that of its file, which AFL++ writes again when it trims it. A trial measures only
 * for its frontier. */
static bool harvest(struct run *run)
{
    enum { COLLECTING_MS = 1000, COLLECTIONS_OF_TRIAL = 200 };
    struct course *course = &run->course;
    int64_t pause_ms = course->account ? course->campaign->time_ms / COLLECTIONS_OF_TRIAL : 0;
    course->has_new_sample = false;
    if (!course->campaign->strategy->searches &&
        !course_collect(course, pause_ms > COLLECTING_MS ? pause_ms : COLLECTING_MS))
        return false;
    if (!course->account && !check_for_bugs(run))
        return false;
    if ((course->account && !course->schedule.rebuilds) || !builds_measuring(&course->builds) ||
        course_now_ms(course) < schedule_next_harvest_ms(&course->schedule))
        return true;
    if (!round_collect(&course->round, course->error) || !course_measure(course, course->error))
        return false;
    if (course_now_ms(course) > course->schedule.first_round_ms + PATIENCE_MS)
        warn_of_ignored_input(run);
    return true;
}

/* A job that is to fail on a bug must have looked for them. */
static bool waits_for_builds(const struct course *course)
{
    return builds_are_pending(&course->builds) &&
           (schedule_is_overrun(&course->schedule) || course->campaign->fails_on_crash ||
            course->campaign->fails_on_arithmetic);
}

/* After builds that have taken longer than the time, the search gets a moment too. */
static bool has_time(struct run *run)
{
    enum { LAST_MS = 700 };
    struct course *course = &run->course;
    int64_t now_ms = course_now_ms(course), end_ms = schedule_end_ms(&course->schedule);
    if (waits_for_builds(course))
        run->builds_end_ms = now_ms + LAST_MS;
    course->harvest.deadline_ms =
        course->account ? 0 : course->start_ms + schedule_deadline_ms(&course->schedule, run->builds_end_ms);
    return now_ms < end_ms || now_ms < run->builds_end_ms;
}

static void note_first_input(struct course *course)
{
    course->is_round_running = course->is_round_running || round_progress(&course->round).executions > 0;
    if (course->is_round_running && course->first_input_ms == 0)
        course->first_input_ms = course_now_ms(course);
}

/* Returns when it is time for another round, which sets `goes_on`, or to end. */
static bool watch_round(struct run *run, bool *goes_on)
{
    struct course *course = &run->course;
    bool is_over = false;
    for (*goes_on = false; !*goes_on && has_time(run); poll(NULL, 0, TICK_MS)) {
        if (interrupt_is_pending() || !campaign_folder_check_room(&course->folder, course->error) ||
            !round_tend(&course->round, &is_over, course->error) ||
            !builds_attend(&course->builds, course->error))
            return false;
        if (is_over) {
            status_note("%s has ended of its own accord", course->campaign->fuzzer->title);
            course->ending = ENDING_FUZZER;
            return true;
        }
        note_first_input(course);
        if (!harvest(run) || !course->campaign->strategy->attend(course, goes_on))
            return false;
        show_status(run);
    }
    return true;
}

static bool stop_round(struct course *course, struct error *error)
{
    if (!course->round.arena)
        return true;
    struct round_record *record = last_round(course);
    round_stop(&course->round);
    record->end_ms = course_now_ms(course);
    record->progress = round_progress(&course->round);
    course->fuzzer_cpu_ms += round_cpu_ms(&course->round);
    bool is_collected = round_collect(&course->round, error);
    round_free(&course->round, is_collected);
    course->harvest.spent_ms += course_now_ms(course) - record->end_ms;
    return is_collected;
}

static bool measure_round(struct course *course, struct error *error)
{
    bool is_done = course_measure(course, error);
    if (course->rounds.count > 0) {
        last_round(course)->covered = course->harvest.covered;
        last_round(course)->corpus = course->folder.inventory->paths[FINDING_INPUT].count;
    }
    return is_done;
}

static bool start_round(struct run *run)
{
    struct course *course = &run->course;
    const struct builds *builds = &course->builds;
    if (!course->campaign->strategy->prepare_round(course))
        return false;
    bool has_labels = builds->labelled.fuzzed.is_built;
    struct round_record record = {.labels = has_labels ? course->campaign->strategy->labels : LABELS_NONE,
                                  .label_count = builds->labelled.label_count,
                                  .start_ms = course_now_ms(course)};
    LIST_PUSH(course->arena, course->rounds, record);
    string_list seeds = {0};
    folder_list(course->arena, course->folder.seeds, &seeds, course->error);
    bool adds_companion = course->campaign->strategy->searches && builds->plain.companion.is_built;
    status_note(
        "round %zu: %s %s%s, from %zu input%s", course->rounds.count, course->campaign->fuzzer->title,
        has_labels ? string_format(course->arena, "with %zu labels", record.label_count) : "without labels",
        adds_companion ? string_format(course->arena, " and with %s", course->campaign->fuzzer->companion)
                       : "",
        seeds.count, seeds.count == 1 ? "" : "s");
    run->next_status_ms = course_now_ms(course) + 1000;
    run->last_executions = engines_counts(&course->search.engines).executions;
    run->last_status_ms = course_now_ms(course);
    course->is_round_running = false;
    return round_start(&course->round, builds, course->rounds.count, course->error);
}

static bool run_rounds(struct run *run)
{
    struct course *course = &run->course;
    schedule_note(&course->schedule,
                  (struct sample){course_now_ms(course), course->harvest.covered,
                                  course->folder.inventory->paths[FINDING_INPUT].count},
                  course->harvest.has_coverage ? course->harvest.spent_ms : 0);
    for (bool goes_on = true; goes_on;)
        if (!start_round(run) || !watch_round(run, &goes_on) ||
            (goes_on && !(stop_round(course, course->error) && measure_round(course, course->error))))
            return false;
    if (course->schedule.rebuilds && course->builds.labelled_count == 0 && course->ending == ENDING_TIME)
        status_note(
            "warning: there was no time for a build with labels; give a longer --time, or run it again");
    return true;
}

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

/* If the fuzzer has stopped early, the builds that check its finds may use the rest of the time. After Ctrl-C
 * they get a moment, unless there are crashes to look at. */
static bool end_builds(struct run *run, struct error *error)
{
    struct course *course = &run->course;
    bool is_patient =
        course->ending == ENDING_FUZZER || course->folder.inventory->paths[FINDING_CRASH].count > 0;
    int64_t end_ms = course->campaign->time_ms, soon_ms = course_now_ms(course) + PATIENCE_MS;
    end_ms = is_patient || end_ms < soon_ms ? end_ms : soon_ms;
    bool is_well = builds_begin_beside(&course->builds, error);
    while (is_well && builds_are_pending(&course->builds) && !interrupt_is_pending() &&
           (course_now_ms(course) < end_ms || waits_for_builds(course))) {
        is_well = builds_attend(&course->builds, error) && builds_begin_beside(&course->builds, error);
        run->builds_end_ms = course_now_ms(course);
        poll(NULL, 0, TICK_MS);
    }
    builds_stop(&course->builds);
    return is_well;
}

/* Crashes come first. Measuring may find more of them, among the inputs that the fuzzer took for good. */
static bool harvest_last(struct run *run, struct error *error)
{
    struct course *course = &run->course;
    struct harvest *harvest = &course->harvest;
    int64_t deadline_ms = course->start_ms + schedule_deadline_ms(&course->schedule, run->builds_end_ms);
    harvest->deadline_ms = deadline_ms > clock_ms() + CHECKING_MS ? deadline_ms : clock_ms() + CHECKING_MS;
    if (checks_backlog_ms(&harvest->checks) > PATIENCE_MS)
        status_note("checking what was found, for about %lld s more",
                    (long long)checks_backlog_ms(&harvest->checks) / 1000);
    int64_t halfway_ms = (clock_ms() + harvest->deadline_ms) / 2;
    bool is_done = engines_collect(&course->search.engines, halfway_ms, error) &&
                   (harvest->has_measured || measure_round(course, error)) &&
                   harvest_check(harvest, halfway_ms, false, error) && measure_round(course, error) &&
                   harvest_check(harvest, harvest->deadline_ms, true, error) && measure_round(course, error);
    harvest->deadline_ms += CHECKING_MS / 2;
    return is_done;
}

/* Whatever has gone wrong, what was found is kept and reported. The first error stands. */
static bool finish(struct run *run, bool is_well)
{
    struct course *course = &run->course;
    /* Ctrl-C also ends a program that our output is piped to. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    if (interrupt_is_pending()) {
        status_note("interrupted; finishing the report, which another Ctrl-C cuts short");
        interrupt_forget();
        course->ending = ENDING_INTERRUPT;
        is_well = true;
    }
    struct error later;
    engines_stop(&course->search.engines);
    is_well &= stop_round(course, is_well ? course->error : &later);
    is_well &= end_builds(run, is_well ? course->error : &later);
    is_well &= harvest_last(run, is_well ? course->error : &later);
    course->ending = is_well || interrupt_is_pending() ? course->ending : ENDING_FAILURE;
    if (is_well && course->rounds.count > 0 && course->ending != ENDING_INTERRUPT)
        warn_of_ignored_input(run);
    harvest_finish(&course->harvest);
    status_clear();
    return outcome_report(course, is_well ? course->error : &later) && is_well;
}

static bool start_clock(struct course *course)
{
    course->start_ms = clock_ms();
    course->builds.spent_ms = course->harvest.spent_ms = 0;
    *course->account = (struct trial_account){.start_ms = clock_date_ms(), .cpu_ms = -clock_cpu_ms()};
    return true;
}

/* Measuring the seeds is part of a frontier's cost. For the other strategies it is only a check. */
static bool run_as_trial(struct run *run)
{
    struct course *course = &run->course;
    struct builds *builds = &course->builds;
    struct error later, *error = course->error;
    bool is_well =
        builds_start(builds, error) &&
        (course->schedule.rebuilds
             ? builds_make_ahead(builds, 0, error) && start_clock(course) &&
                   harvest_measure_seeds(&course->harvest, (string_list){0}, 0, error)
             : harvest_measure_seeds(&course->harvest, (string_list){0}, 0, error) &&
                   builds_make_ahead(builds, course->harvest.feasible, error) && start_clock(course)) &&
        run_rounds(run);
    struct trial_account *account = course->account;
    account->elapsed_ms = course_now_ms(course);
    account->overhead_ms = builds->spent_ms + course->harvest.spent_ms;
    engines_stop(&course->search.engines);
    is_well &= stop_round(course, is_well ? error : &later);
    account->cpu_ms += clock_cpu_ms();
    is_well = is_well && engines_collect(&course->search.engines, INT64_MAX, error);
    account->rounds = (int64_t)course->rounds.count;
    account->executions = (int64_t)engines_counts(&course->search.engines).executions;
    account->labelled_ms = course->search.searched_ms;
    LIST_EACH (round, course->rounds) {
        account->executions += (int64_t)round->progress.executions;
        account->labelled_ms += round->labels == LABELS_NONE ? 0 : round->end_ms - round->start_ms;
    }
    return interrupt_is_pending() ? FAIL(error, "interrupted") : is_well;
}

static bool run_in_folder(struct run *run, struct given_inputs *seeds)
{
    struct course *course = &run->course;
    struct campaign_folder *folder = &course->folder;
    if (program_takes_file(course->campaign->target.arguments))
        campaign_folder_choose_extension(course->arena, folder, course->campaign->extension, seeds->paths);
    seeds_warn_of_size(course->campaign->fuzzer, seeds->paths);
    /* The seeds may lie in work/. With temporary files in there, even a kill leaves nothing elsewhere. */
    if (!seeds_import(course->arena, folder, seeds->paths, &course->fresh_seeds, course->error) ||
        !campaign_folder_recover(course->arena, folder, course->error) ||
        !campaign_folder_take_inventory(course->arena, folder, course->error))
        return false;
    given_inputs_close(seeds);
    seeds_take_suspects(course->arena, folder, &course->fresh_seeds);
    if (work_folder_is_plain(folder->scratch))
        setenv("TMPDIR", folder->scratch, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    course->builds.workshop =
        (struct workshop){.arena = course->arena, .campaign = course->campaign, .folder = folder};
    harvest_open(&course->harvest, &course->builds);
    if (course->account)
        return run_as_trial(run);
    bool is_prepared = course->campaign->strategy->prepare(course);
    /* Seeds that all crash are still worth a report. */
    if (!is_prepared && (interrupt_is_pending() || !course->builds.workshop.knows_kind ||
                         folder->inventory->paths[FINDING_CRASH].count == 0))
        return false;
    return finish(run, is_prepared && run_rounds(run)) && outcome_check(course, course->error);
}

bool campaign_run_trial(struct arena *arena, const struct campaign *campaign, struct trial_account *account,
                        struct error *error)
{
    struct run run = {.course = {.arena = arena,
                                 .campaign = campaign,
                                 .schedule = {.arena = arena,
                                              .total_ms = campaign->time_ms,
                                              .chosen_round_ms = campaign->round_ms,
                                              .rebuilds = campaign->strategy->labels == LABELS_FRONTIER,
                                              .is_exact = account != NULL},
                                 .account = account,
                                 .start_ms = clock_ms(),
                                 .error = error}};
    struct given_inputs seeds;
    run.course.folder.lock = run.course.folder.work_lock = -1;
    bool is_done =
        given_inputs_open(arena, campaign->seeds, &seeds, error) &&
        campaign_folder_open(arena, campaign->folder, campaign->shared_builds, &run.course.folder, error) &&
        run_in_folder(&run, &seeds);
    given_inputs_close(&seeds);
    builds_stop(&run.course.builds);
    campaign_folder_close(&run.course.folder);
    status_clear();
    return is_done;
}

bool campaign_run(struct arena *arena, const struct campaign *campaign, struct error *error)
{
    return campaign_run_trial(arena, campaign, NULL, error);
}
