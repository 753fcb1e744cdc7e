/* Statement coverage: each statement that does something is reached. */
#include "compile/criteria/finder.h"

void criterion_sc(struct finder *finder, const struct node *node)
{
    if (node_runs_code(node) && finder_candidate(finder, node, CAPTURE_NOTHING))
        finder_label(finder, "reached", predicate_truth(true));
}
