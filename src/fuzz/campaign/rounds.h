/* The loop of a campaign: it starts each round, and watches it. */
#ifndef FINECOV_FUZZ_CAMPAIGN_ROUNDS_H
#define FINECOV_FUZZ_CAMPAIGN_ROUNDS_H

#include "fuzz/campaign/state.h"

/* Checking for bugs goes in slices of CHECKING_MS, between which the cores are shared out again. */
enum { TICK_MS = 50, CHECKING_MS = 1000, PATIENCE_MS = 10000 };

/* Returns when the time is up, with the last round still running. */
bool rounds_run(struct campaign_state *state);
bool rounds_stop(struct campaign_state *state, struct error *error);

/* Measures what is new, and credits it to the last round. */
bool rounds_measure(struct campaign_state *state, struct error *error);

/* A job that is to fail on a bug must have looked for them, whatever the time. */
bool rounds_wait_for_builds(const struct campaign_state *state);

void rounds_warn_of_ignored_input(struct campaign_state *state);

#endif
