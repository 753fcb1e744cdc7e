/* A label's predicate as a term. */
#ifndef FINECOV_COMPILE_PRUNE_CLAIM_H
#define FINECOV_COMPILE_PRUNE_CLAIM_H

#include "compile/prune/flow.h"
#include "label/label.h"

/* What a site captures, as terms. */
struct captures {
    struct terms *terms;
    struct term **values; /* each operand, which may be NULL as a user's is, or the truth of each condition */
};

struct captures captures_of(struct flow_result *flow, const struct site *site);

/* True whenever the label is covered. For a decision of several conditions it may also be true at other
 * times, since it leaves out whether a condition was evaluated. NULL if the predicate is not about integers.
 */
struct term *claim_of(const struct captures *captures, const struct predicate *predicate);

#endif
