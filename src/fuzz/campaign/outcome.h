/* The end of a campaign: summary.json, the pages, a few lines on standard output, and the exit status. */
#ifndef FINECOV_FUZZ_CAMPAIGN_OUTCOME_H
#define FINECOV_FUZZ_CAMPAIGN_OUTCOME_H

#include "fuzz/campaign/state.h"

bool outcome_report(const struct campaign_state *state, struct error *error);

/* Fails if the user has asked for that, and there is a bug. */
bool outcome_check(const struct campaign_state *state, struct error *error);

#endif
