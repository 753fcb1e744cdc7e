/* The guards that hold at a place, and the bounds that follow from them. This is the cheap reasoning. */
#ifndef FINECOV_COMPILE_PRUNE_FACTS_H
#define FINECOV_COMPILE_PRUNE_FACTS_H

#include "compile/prune/term.h"

/* A guard, with those that held before it. NULL is no guard at all. Facts never change once they are made. */
struct fact {
    const struct fact *parent;
    uint32_t depth;
    struct term *truth;
    const struct node *node; /* a test, a `case` or a `default`; NULL for a supposition of ours */
    bool value;              /* that the test had */
    LIST(struct refinement *) refinements;
};

typedef LIST(const struct fact *) fact_list;

/* Empty when only the arena of the terms is set. */
struct facts {
    struct terms terms;
    const struct fact *current;
    fact_list *trace; /* if set, gets the guards that bounds are taken from */
};

/* Bounds on the term wherever the guards hold. */
struct bounds facts_bounds(struct facts *facts, const struct fact *guards, const struct term *term);

/* Adds a guard to `*guards`. Returns false, changing nothing, if bounds show that it cannot hold with them.
 */
bool facts_assume(struct facts *facts, const struct fact **guards, struct term *truth,
                  const struct node *node, bool value);

/* The guards that both have. */
const struct fact *facts_shared(const struct fact *one, const struct fact *other);

#endif
