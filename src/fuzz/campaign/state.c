#include "fuzz/campaign/state.h"

#include "base/file.h"
#include "coverage/inputs/given_inputs.h"
#include "fuzz/output/seeds.h"
#include "fuzz/output/status.h"
#include "fuzz/output/work_folder.h"

#include <stdlib.h>
#include <sys/resource.h>

static bool prepare_folder(struct campaign_state *state, struct given_inputs *seeds)
{
    struct campaign_folder *folder = &state->folder;
    if (program_takes_file(state->campaign->target.arguments))
        campaign_folder_choose_extension(state->arena, folder, state->campaign->extension, seeds->paths);
    seeds_warn_of_size(state->campaign->fuzzer, seeds->paths);
    /* The seeds may lie in work/. With temporary files in there, even a kill leaves nothing elsewhere. */
    if (!seeds_import(state->arena, folder, seeds->paths, &state->fresh_seeds, state->error) ||
        !campaign_folder_recover(state->arena, folder, state->error) ||
        !campaign_folder_take_inventory(state->arena, folder, state->error))
        return false;
    given_inputs_close(seeds);
    seeds_take_suspects(state->arena, folder, &state->fresh_seeds);
    if (work_folder_is_plain(folder->scratch))
        setenv("TMPDIR", folder->scratch, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    state->builds.context = (struct build_context){
        .arena = state->arena, .settings = campaign_build_settings(state->campaign), .folder = folder};
    intake_open(&state->intake, &state->builds, state->campaign->timeout_ms, state->campaign->only_fuzzes);
    return true;
}

bool state_open(struct arena *arena, const struct campaign *campaign, struct campaign_state *state,
                struct error *error)
{
    *state = (struct campaign_state){.arena = arena,
                                     .campaign = campaign,
                                     .folder = {.lock = -1, .work_lock = -1},
                                     .schedule = {.arena = arena,
                                                  .total_ms = campaign->time_ms,
                                                  .chosen_round_ms = campaign->round_ms,
                                                  .rebuilds = campaign->strategy->labels == LABELS_FRONTIER,
                                                  .is_exact = campaign->only_fuzzes},
                                     .start_ms = clock_ms(),
                                     .error = error};
    struct given_inputs seeds;
    bool is_open =
        given_inputs_open(arena, campaign->seeds, &seeds, error) &&
        campaign_folder_open(arena, campaign->folder, campaign->shared_builds, &state->folder, error) &&
        prepare_folder(state, &seeds);
    given_inputs_close(&seeds);
    return is_open;
}

void state_close(struct campaign_state *state)
{
    builds_stop(&state->builds);
    campaign_folder_close(&state->folder);
    status_clear();
}

int64_t state_now_ms(const struct campaign_state *state)
{
    return clock_ms() - state->start_ms;
}

bool state_collect(struct campaign_state *state, int64_t pause_ms)
{
    enum { PAUSE_PER_COLLECTION = 100, LONGEST_PAUSE_MS = 30000 };
    int64_t start_ms = state_now_ms(state);
    if (start_ms < state->next_collection_ms)
        return true;
    bool is_done = round_collect(&state->round, state->error);
    int64_t cost_ms = state_now_ms(state) - start_ms, earned_ms = cost_ms * PAUSE_PER_COLLECTION;
    /* Early on, most of the cost is that of the many finds. */
    earned_ms = earned_ms < LONGEST_PAUSE_MS ? earned_ms : LONGEST_PAUSE_MS;
    earned_ms = earned_ms < start_ms / 20 ? earned_ms : start_ms / 20;
    state->intake.spent_ms += cost_ms;
    state->next_collection_ms = state_now_ms(state) + (earned_ms > pause_ms ? earned_ms : pause_ms);
    return is_done;
}

bool state_measure(struct campaign_state *state, struct error *error)
{
    struct intake *intake = &state->intake;
    int64_t start_ms = clock_ms();
    bool is_done = intake_measure(intake, error);
    schedule_note(&state->schedule,
                  (struct sample){state_now_ms(state), intake->covered,
                                  state->folder.inventory->paths[FINDING_INPUT].count},
                  clock_ms() - start_ms);
    state->has_new_sample = true;
    return is_done;
}
