/* One run of `finecov fuzz`: build, fuzz and measure in rounds, then sum up. */
#ifndef FINECOV_FUZZ_CAMPAIGN_RUN_H
#define FINECOV_FUZZ_CAMPAIGN_RUN_H

#include "fuzz/campaign/campaign.h"

/* An interrupt ends the fuzzing early; what was found is still measured and reported. */
bool campaign_run(struct arena *arena, const struct campaign *campaign, struct error *error);

#endif
