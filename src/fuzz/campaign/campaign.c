#include "fuzz/campaign/campaign.h"

const struct strategy *const strategies[] = {&strategy_search, &strategy_frontier, &strategy_all,
                                             &strategy_plain, NULL};

struct build_settings campaign_build_settings(const struct campaign *campaign)
{
    return (struct build_settings){
        .target = &campaign->target,
        .fuzzer = campaign->fuzzer,
        .criteria = campaign->criteria,
        .sanitizers = campaign->sanitizers,
        .labels = campaign->strategy->labels,
        .searches = campaign->strategy->searches,
        .wants_companion = campaign->wants_companion,
        .jobs = campaign->jobs,
        .time_ms = campaign->time_ms,
        .limits = {.options = campaign->fuzzer_options, .timeout_ms = campaign->timeout_ms},
        .prebuilt = campaign->prebuilt};
}
