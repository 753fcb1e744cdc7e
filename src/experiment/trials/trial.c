#include "experiment/trials/trial.h"

#include "fuzz/campaign/rounds.h"

static bool start_clock(struct campaign_state *state, struct trial_account *account)
{
    state->start_ms = clock_ms();
    state->builds.spent_ms = state->intake.spent_ms = 0;
    *account = (struct trial_account){.start_ms = clock_date_ms(), .cpu_ms = -clock_cpu_ms()};
    return true;
}

/* Measuring the seeds is part of a frontier's cost. For the other strategies it is only a check. */
static bool run(struct campaign_state *state, struct trial_account *account)
{
    struct builds *builds = &state->builds;
    struct error later, *error = state->error;
    bool has_plain_jobs = state->campaign->plain_jobs > 0;
    bool is_well =
        builds_start(builds, error) &&
        (state->schedule.rebuilds
             ? builds_make_ahead(builds, 0, has_plain_jobs, error) && start_clock(state, account) &&
                   intake_measure_seeds(&state->intake, (string_list){0}, 0, error)
             : intake_measure_seeds(&state->intake, (string_list){0}, 0, error) &&
                   builds_make_ahead(builds, state->intake.feasible, has_plain_jobs, error) &&
                   start_clock(state, account)) &&
        rounds_run(state);
    account->elapsed_ms = state_now_ms(state);
    account->overhead_ms = builds->spent_ms + state->intake.spent_ms;
    engines_stop(&state->search.engines);
    is_well &= rounds_stop(state, is_well ? error : &later);
    account->cpu_ms += clock_cpu_ms();
    is_well = is_well && engines_collect(&state->search.engines, INT64_MAX, error);
    account->rounds = (int64_t)state->rounds.count;
    account->executions = (int64_t)engines_counts(&state->search.engines).executions;
    account->labelled_ms = state->search.searched_ms;
    LIST_EACH (round, state->rounds) {
        account->executions += (int64_t)round->progress.executions;
        account->labelled_ms += round->labels == LABELS_NONE ? 0 : round->end_ms - round->start_ms;
    }
    return interrupt_is_pending() ? FAIL(error, "interrupted") : is_well;
}

bool trial_fuzz(struct arena *arena, const struct campaign *campaign, struct trial_account *account,
                struct error *error)
{
    struct campaign_state state;
    bool is_done = state_open(arena, campaign, &state, error) && run(&state, account);
    state_close(&state);
    return is_done;
}
