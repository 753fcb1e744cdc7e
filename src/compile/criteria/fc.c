/* Function coverage: each function is entered. */
#include "compile/criteria/finder.h"

void criterion_fc(struct finder *finder, const struct node *node)
{
    if (!node->parent && finder_candidate(finder, node, CAPTURE_NOTHING))
        finder_label(finder, "entered", predicate_truth(true));
}
