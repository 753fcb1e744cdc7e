/* Which nodes of a directed graph lie on every path from the root, node 0, to another. */
#ifndef FINECOV_COVERAGE_ADVICE_DOMINATORS_H
#define FINECOV_COVERAGE_ADVICE_DOMINATORS_H

#include "base/list.h"

#include <stdint.h>

#define DOMINATOR_NONE UINT32_MAX

typedef LIST(uint32_t) node_list;

struct dominators {
    uint32_t *parents; /* each node's nearest dominator, or DOMINATOR_NONE if no path leads to it */
    node_list order;   /* the nodes that a path leads to, each before its dominators */
};

/* `successors` has a list for each node. */
struct dominators dominators_find(struct arena *arena, const node_list *successors, size_t count);

#endif
