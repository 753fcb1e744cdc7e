#include "fuzz/campaign/run.h"

#include "fuzz/campaign/outcome.h"
#include "fuzz/campaign/rounds.h"
#include "fuzz/output/status.h"

#include <poll.h>
#include <signal.h>

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

/* If the fuzzer has stopped early, the builds that check its finds may use the rest of the time. After Ctrl-C
 * they get a moment, unless there are crashes to look at. */
static bool end_builds(struct campaign_state *state, struct error *error)
{
    bool is_patient =
        state->ending == ENDING_FUZZER || state->folder.inventory->paths[FINDING_CRASH].count > 0;
    int64_t end_ms = state->campaign->time_ms, soon_ms = state_now_ms(state) + PATIENCE_MS;
    end_ms = is_patient || end_ms < soon_ms ? end_ms : soon_ms;
    bool is_well = builds_begin_beside(&state->builds, error);
    while (is_well && builds_are_pending(&state->builds) && !interrupt_is_pending() &&
           (state_now_ms(state) < end_ms || rounds_wait_for_builds(state))) {
        is_well = builds_attend(&state->builds, error) && builds_begin_beside(&state->builds, error);
        state->builds_end_ms = state_now_ms(state);
        poll(NULL, 0, TICK_MS);
    }
    builds_stop(&state->builds);
    return is_well;
}

/* Crashes come first. Measuring may find more of them, among the inputs that the fuzzer took for good. */
static bool intake_last(struct campaign_state *state, struct error *error)
{
    struct intake *intake = &state->intake;
    int64_t deadline_ms = state->start_ms + schedule_deadline_ms(&state->schedule, state->builds_end_ms);
    intake->deadline_ms = deadline_ms > clock_ms() + CHECKING_MS ? deadline_ms : clock_ms() + CHECKING_MS;
    if (checks_backlog_ms(&intake->checks) > PATIENCE_MS)
        status_note("checking what was found, for about %lld s more",
                    (long long)checks_backlog_ms(&intake->checks) / 1000);
    int64_t halfway_ms = (clock_ms() + intake->deadline_ms) / 2;
    bool is_done = engines_collect(&state->search.engines, halfway_ms, error) &&
                   (intake->has_measured || rounds_measure(state, error)) &&
                   intake_check(intake, halfway_ms, false, error) && rounds_measure(state, error) &&
                   intake_check(intake, intake->deadline_ms, true, error) && rounds_measure(state, error);
    intake->deadline_ms += CHECKING_MS / 2;
    return is_done;
}

/* Whatever has gone wrong, what was found is kept and reported. The first error stands. */
static bool finish(struct campaign_state *state, bool is_well)
{
    /* Ctrl-C also ends a program that our output is piped to. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    if (interrupt_is_pending()) {
        status_note("interrupted; finishing the report, which another Ctrl-C cuts short");
        interrupt_forget();
        state->ending = ENDING_INTERRUPT;
        is_well = true;
    }
    struct error later;
    engines_stop(&state->search.engines);
    is_well &= rounds_stop(state, is_well ? state->error : &later);
    is_well &= end_builds(state, is_well ? state->error : &later);
    is_well &= intake_last(state, is_well ? state->error : &later);
    state->ending = is_well || interrupt_is_pending() ? state->ending : ENDING_FAILURE;
    if (is_well && state->rounds.count > 0 && state->ending != ENDING_INTERRUPT)
        rounds_warn_of_ignored_input(state);
    intake_finish(&state->intake);
    status_clear();
    return outcome_report(state, is_well ? state->error : &later) && is_well;
}

static bool run(struct campaign_state *state)
{
    bool is_prepared = state->campaign->strategy->prepare(state);
    /* Seeds that all crash are still worth a report. */
    if (!is_prepared && (interrupt_is_pending() || !state->builds.context.knows_kind ||
                         state->folder.inventory->paths[FINDING_CRASH].count == 0))
        return false;
    return finish(state, is_prepared && rounds_run(state)) && outcome_check(state, state->error);
}

bool campaign_run(struct arena *arena, const struct campaign *campaign, struct error *error)
{
    struct campaign_state state;
    bool is_done = state_open(arena, campaign, &state, error) && run(&state);
    state_close(&state);
    return is_done;
}
