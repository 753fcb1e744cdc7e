/* How a campaign spends its time. Each strategy is one file that fills in this interface. */
#ifndef FINECOV_FUZZ_CAMPAIGN_STRATEGY_H
#define FINECOV_FUZZ_CAMPAIGN_STRATEGY_H

#include "base/error.h"
#include "fuzz/build_kind.h"

struct campaign_state;

/* The functions leave their errors in the state. */
struct strategy {
    const char *name;
    enum labels labels; /* that the fuzzer gets */
    bool searches;

    /* Makes the builds that the fuzzer cannot start without, and sees to its seeds. */
    bool (*prepare)(struct campaign_state *state);

    /* Makes what the next round needs. */
    bool (*prepare_round)(struct campaign_state *state);

    /* Is called many times a second while the fuzzer runs. */
    bool (*attend)(struct campaign_state *state, bool *wants_round);

    /* For the status line: what has the cores. */
    const char *(*describe)(struct arena *arena, const struct campaign_state *state);
};

/* Ends with NULL. The first is the default. */
extern const struct strategy *const strategies[];

extern const struct strategy strategy_search, strategy_frontier, strategy_all, strategy_plain;

#endif
