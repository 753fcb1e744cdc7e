/* Why a label is infeasible, in the user's C and with lines, so that a person can check it. */
#ifndef FINECOV_COMPILE_PRUNE_REASON_H
#define FINECOV_COMPILE_PRUNE_REASON_H

#include "compile/prune/flow.h"
#include "label/label.h"

const char *reason_for_dead_end(struct arena *arena, const struct source *source, struct flow_result *flow,
                                struct dead_end dead_end);

/* `guards` are those that the proof used. */
const char *reason_for_claim(struct arena *arena, const struct source *source, struct flow_result *flow,
                             const struct site *site, fact_list guards);

#endif
