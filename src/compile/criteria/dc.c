/* Decision coverage: each decision is true, and is false. */
#include "compile/criteria/finder.h"

void criterion_dc(struct finder *finder, const struct node *node)
{
    const struct site *site =
        decision_starts_at(node) ? finder_candidate(finder, node, CAPTURE_DECISION) : NULL;
    if (!site)
        return;
    finder_label(finder, "true", decision_part_is(finder_arena(finder), site->decision, node, true));
    finder_label(finder, "false", decision_part_is(finder_arena(finder), site->decision, node, false));
}
