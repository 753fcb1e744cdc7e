/* The strategies in which the fuzzer works alone: with the frontier, with all labels, or with none. */
#include "fuzz/campaign/state.h"
#include "fuzz/output/status.h"

static bool prepare(struct campaign_state *state)
{
    struct builds *builds = &state->builds;
    if (!builds_start(builds, state->error) || !builds_begin_beside(builds, state->error))
        return false;
    /* Seeds that hang could take all the time. */
    int64_t half_ms = state->campaign->time_ms / 2;
    return intake_measure_seeds(&state->intake, state->fresh_seeds,
                                clock_ms() + (half_ms > LEAST_ROUND_MS ? half_ms : LEAST_ROUND_MS),
                                state->error);
}

static bool start_plain(struct campaign_state *state)
{
    struct builds *builds = &state->builds;
    int64_t start_ms = state_now_ms(state);
    if (!builds_make_plain(builds, state->error))
        return false;
    int64_t build_ms = state_now_ms(state) - start_ms + builds->plain.fuzzed.prebuilt_ms +
                       builds->plain.companion.prebuilt_ms;
    schedule_start_round(&state->schedule, state_now_ms(state), build_ms, true);
    return true;
}

/* `start_ms` is when its labelled build began. */
static bool start_labelled(struct campaign_state *state, int64_t start_ms)
{
    int64_t build_ms = state_now_ms(state) - start_ms;
    if ((!state->builds.labelled.fuzzed.is_built || state->campaign->plain_jobs > 0) &&
        !builds_make_plain(&state->builds, state->error))
        return false;
    schedule_start_round(&state->schedule, state_now_ms(state), build_ms, false);
    return true;
}

static bool start_all(struct campaign_state *state)
{
    int64_t start_ms = state_now_ms(state);
    return (state->builds.labelled.fuzzed.is_built ||
            builds_make_labelled(&state->builds, state->intake.feasible, state->error)) &&
           start_labelled(state, start_ms);
}

static bool start_frontier(struct campaign_state *state)
{
    struct builds *builds = &state->builds;
    if (state->rounds.count == 0 && state->folder.inventory->paths[FINDING_INPUT].count < MATURE_INPUTS &&
        !campaign_folder_is_mature(state->arena, &state->folder))
        return start_plain(state);
    int64_t start_ms = state_now_ms(state);
    if (!builds_make_labelled(builds, state->intake.feasible, state->error)) {
        if (state->campaign->only_fuzzes || interrupt_is_pending() ||
            !campaign_folder_check_room(&state->folder, state->error))
            return false;
        status_warn(state->error,
                    string_format(state->arena, "the campaign goes on with the %s build",
                                  builds->labelled.fuzzed.is_built ? builds->labelled.fuzzed.name : "plain"));
    }
    campaign_folder_set_mature(state->arena, &state->folder);
    return start_labelled(state, start_ms);
}

static bool attend(struct campaign_state *state, bool *wants_round)
{
    *wants_round = state->has_new_sample &&
                   schedule_wants_rebuild(&state->schedule, state->builds.spent_ms + state->intake.spent_ms);
    return true;
}

static const char *describe(struct arena *arena, const struct campaign_state *state)
{
    const struct round_record *round = &state->rounds.items[state->rounds.count - 1];
    return round->labels == LABELS_FRONTIER ? string_format(arena, "frontier %zu", round->label_count)
           : round->labels == LABELS_ALL    ? "all in"
                                            : "plain";
}

const struct strategy strategy_frontier = {"frontier",     LABELS_FRONTIER, false,   prepare,
                                           start_frontier, attend,          describe};
const struct strategy strategy_all = {"all", LABELS_ALL, false, prepare, start_all, attend, describe};
const struct strategy strategy_plain = {"plain", LABELS_NONE, false, prepare, start_plain, attend, describe};
