#include "fuzz/campaign/rounds.h"

#include "base/file.h"
#include "fuzz/output/status.h"

#include <inttypes.h>
#include <poll.h>

enum { PAUSE_PER_CHECK = 3, LEAST_CHECKING_PAUSE_MS = 500, LONGEST_CHECKING_PAUSE_MS = 5000 };

static struct round_record *last_round(const struct campaign_state *state)
{
    return &state->rounds.items[state->rounds.count - 1];
}

void rounds_warn_of_ignored_input(struct campaign_state *state)
{
    const string_list *paths = state->folder.inventory->paths;
    if (!state->intake.is_uniform || paths[FINDING_CRASH].count + paths[FINDING_HANG].count > 0 ||
        state->has_warned_of_input)
        return;
    state->has_warned_of_input = true;
    status_note("warning: no input has changed what the program does, so it may not be reading them\n  %s",
                state->builds.context.is_harness
                    ? "check that the harness passes its data on to labelled code"
                : program_takes_file(state->campaign->target.arguments)
                    ? "check that it takes a file where @@ stands, and give -i an input that it accepts"
                    : "they are on its standard input; if it takes a file, put @@ among its arguments");
}

/* With the search beside it, the fuzzer's own idea of its speed is off. */
static void show_status(struct campaign_state *state)
{
    int64_t now_ms = state_now_ms(state);
    if (now_ms < state->next_status_ms)
        return;
    struct progress progress = round_progress(&state->round);
    uint64_t executions = progress.executions + engines_counts(&state->search.engines).executions;
    if (state->search.engines.jobs && executions >= state->last_executions)
        progress.per_second =
            (executions - state->last_executions) * 1000 / (uint64_t)(now_ms - state->last_status_ms);
    struct text line = {.arena = arena_new()};
    size_t bugs = bugs_count_failing(&state->intake.checks.triage.bugs);
    text_add_format(&line, "%" PRIu64 " exec/s, %" PRIu64 " edges, ", progress.per_second, progress.edges);
    if (state->intake.has_coverage)
        text_add_format(&line, "%zu/%zu labels, ", state->intake.covered, state->intake.feasible);
    text_add_format(&line, "%s, %zu bug%s", state->campaign->strategy->describe(line.arena, state), bugs,
                    bugs == 1 ? "" : "s");
    status_show(now_ms, state->campaign->time_ms, text_string(&line));
    arena_free(line.arena);
    state->last_executions = executions;
    state->last_status_ms = now_ms;
    state->next_status_ms = now_ms + status_pause_ms(now_ms);
}

/* A backlog takes at most a quarter of the time. */
static bool check_for_bugs(struct campaign_state *state)
{
    int64_t start_ms = state_now_ms(state);
    /* Measuring sets aside the seeds that hang, which would take far longer under a sanitizer. */
    if (start_ms < state->next_check_ms || (builds_measuring(&state->builds) && !state->intake.has_measured))
        return true;
    bool is_done = intake_check(&state->intake, clock_ms() + CHECKING_MS, false, state->error);
    int64_t pause_ms = (state_now_ms(state) - start_ms) * PAUSE_PER_CHECK, usual_ms = start_ms / 20;
    usual_ms = usual_ms < LEAST_CHECKING_PAUSE_MS     ? LEAST_CHECKING_PAUSE_MS
               : usual_ms < LONGEST_CHECKING_PAUSE_MS ? usual_ms
                                                      : LONGEST_CHECKING_PAUSE_MS;
    state->next_check_ms = state_now_ms(state) + (pause_ms > usual_ms ? pause_ms : usual_ms);
    state->schedule.backlog_ms = checks_backlog_ms(&state->intake.checks);
    return is_done;
}

/* The time of a find is that of its file, which AFL++ writes again when it trims it. A campaign that only
 * fuzzes measures just for its frontier. */
static bool take_in_finds(struct campaign_state *state)
{
    enum { COLLECTING_MS = 1000, COLLECTIONS_IF_ONLY_FUZZING = 200 };
    int64_t pause_ms =
        state->campaign->only_fuzzes ? state->campaign->time_ms / COLLECTIONS_IF_ONLY_FUZZING : 0;
    state->has_new_sample = false;
    if (!state->campaign->strategy->searches &&
        !state_collect(state, pause_ms > COLLECTING_MS ? pause_ms : COLLECTING_MS))
        return false;
    if (!state->campaign->only_fuzzes && !check_for_bugs(state))
        return false;
    if ((state->campaign->only_fuzzes && !state->schedule.rebuilds) || !builds_measuring(&state->builds) ||
        state_now_ms(state) < schedule_next_measurement_ms(&state->schedule))
        return true;
    if (!round_collect(&state->round, state->error) || !state_measure(state, state->error))
        return false;
    if (state_now_ms(state) > state->schedule.first_round_ms + PATIENCE_MS)
        rounds_warn_of_ignored_input(state);
    return true;
}

bool rounds_wait_for_builds(const struct campaign_state *state)
{
    return builds_are_pending(&state->builds) &&
           (schedule_is_overrun(&state->schedule) || state->campaign->fails_on_crash ||
            state->campaign->fails_on_arithmetic);
}

/* After builds that have taken longer than the time, the search gets a moment too. */
static bool has_time(struct campaign_state *state)
{
    enum { LAST_MS = 700 };
    int64_t now_ms = state_now_ms(state), end_ms = schedule_end_ms(&state->schedule);
    if (rounds_wait_for_builds(state))
        state->builds_end_ms = now_ms + LAST_MS;
    state->intake.deadline_ms =
        state->campaign->only_fuzzes
            ? 0
            : state->start_ms + schedule_deadline_ms(&state->schedule, state->builds_end_ms);
    return now_ms < end_ms || now_ms < state->builds_end_ms;
}

static void note_first_input(struct campaign_state *state)
{
    state->is_round_running = state->is_round_running || round_progress(&state->round).executions > 0;
    if (state->is_round_running && state->first_input_ms == 0)
        state->first_input_ms = state_now_ms(state);
}

/* Returns when it is time for another round, which sets `goes_on`, or to end. */
static bool watch_round(struct campaign_state *state, bool *goes_on)
{
    bool is_over = false;
    for (*goes_on = false; !*goes_on && has_time(state); poll(NULL, 0, TICK_MS)) {
        if (interrupt_is_pending() || !campaign_folder_check_room(&state->folder, state->error) ||
            !round_tend(&state->round, &is_over, state->error) ||
            !builds_attend(&state->builds, state->error))
            return false;
        if (is_over) {
            status_note("%s has ended of its own accord", state->campaign->fuzzer->title);
            state->ending = ENDING_FUZZER;
            return true;
        }
        note_first_input(state);
        if (!take_in_finds(state) || !state->campaign->strategy->attend(state, goes_on))
            return false;
        show_status(state);
    }
    return true;
}

bool rounds_stop(struct campaign_state *state, struct error *error)
{
    if (!state->round.arena)
        return true;
    struct round_record *record = last_round(state);
    round_stop(&state->round);
    record->end_ms = state_now_ms(state);
    record->progress = round_progress(&state->round);
    state->fuzzer_cpu_ms += round_cpu_ms(&state->round);
    bool is_collected = round_collect(&state->round, error);
    round_free(&state->round, is_collected);
    state->intake.spent_ms += state_now_ms(state) - record->end_ms;
    return is_collected;
}

bool rounds_measure(struct campaign_state *state, struct error *error)
{
    bool is_done = state_measure(state, error);
    if (state->rounds.count > 0) {
        last_round(state)->covered = state->intake.covered;
        last_round(state)->corpus = state->folder.inventory->paths[FINDING_INPUT].count;
    }
    return is_done;
}

static bool start_round(struct campaign_state *state)
{
    const struct builds *builds = &state->builds;
    if (!state->campaign->strategy->prepare_round(state))
        return false;
    bool has_labels = builds->labelled.fuzzed.is_built;
    struct round_record record = {.labels = has_labels ? state->campaign->strategy->labels : LABELS_NONE,
                                  .label_count = builds->labelled.label_count,
                                  .start_ms = state_now_ms(state)};
    LIST_PUSH(state->arena, state->rounds, record);
    string_list seeds = {0};
    folder_list(state->arena, state->folder.seeds, &seeds, state->error);
    bool adds_companion = state->campaign->strategy->searches && builds->plain.companion.is_built;
    status_note(
        "round %zu: %s %s%s, from %zu input%s", state->rounds.count, state->campaign->fuzzer->title,
        has_labels ? string_format(state->arena, "with %zu labels", record.label_count) : "without labels",
        adds_companion ? string_format(state->arena, " and with %s", state->campaign->fuzzer->companion) : "",
        seeds.count, seeds.count == 1 ? "" : "s");
    state->next_status_ms = state_now_ms(state) + 1000;
    state->last_executions = engines_counts(&state->search.engines).executions;
    state->last_status_ms = state_now_ms(state);
    state->is_round_running = false;
    const struct campaign *campaign = state->campaign;
    struct round_settings settings = {
        campaign->dictionary, campaign->fuzzer_options,    campaign->jobs,       campaign->plain_jobs,
        campaign->timeout_ms, campaign->is_timeout_chosen, campaign->random_seed};
    return round_start(&state->round, builds, &settings, state->rounds.count, state->error);
}

bool rounds_run(struct campaign_state *state)
{
    schedule_note(&state->schedule,
                  (struct sample){state_now_ms(state), state->intake.covered,
                                  state->folder.inventory->paths[FINDING_INPUT].count},
                  state->intake.has_coverage ? state->intake.spent_ms : 0);
    for (bool goes_on = true; goes_on;)
        if (!start_round(state) || !watch_round(state, &goes_on) ||
            (goes_on && !(rounds_stop(state, state->error) && rounds_measure(state, state->error))))
            return false;
    if (state->schedule.rebuilds && state->builds.labelled_count == 0 && state->ending == ENDING_TIME)
        status_note(
            "warning: there was no time for a build with labels; give a longer --time, or run it again");
    return true;
}
