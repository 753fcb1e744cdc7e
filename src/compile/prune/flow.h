/* What is known at each node of a function: the guards that dominate it, and its value as a term.
 *
 * An unknown stands for the value that its place in the code gave most recently. An operation that may be
 * undefined gives a tainted unknown, and a test of anything tainted is a guard that says nothing. Memory is
 * unknown at each read, except that a decision sees one value until it calls or writes. */
#ifndef FINECOV_COMPILE_PRUNE_FLOW_H
#define FINECOV_COMPILE_PRUNE_FLOW_H

#include "base/map.h"
#include "compile/prune/facts.h"

/* Why no path leads somewhere: a test that never has this value, or else a jump. */
struct dead_end {
    const struct node *test;
    bool value;
    const struct fact *guards; /* before the test */
    struct term *claim;        /* that it has the value */
};

struct observation {
    bool is_reached;
    bool leans_on_guards; /* of a condition: its truth is right only on the path that evaluates it */
    struct dead_end dead_end;
    const struct fact *guards; /* when control gets to the node */
    struct term *value;        /* in its own type, or NULL. Of an assignment's target, the old value */
    struct term *converted;    /* in the type that the context converts it to, or NULL */
    struct term *truth;        /* of a condition, or NULL */
    const struct node *origin; /* of a local's value: a store, or the statement where paths meet */
};

struct flow_result {
    struct facts facts;               /* the caller frees the arena of its terms */
    struct observation *observations; /* by the number of the node */
    bool runs_off_end;
};

/* False if the tree does not show where control goes. */
bool flow_can_run(const struct function *function);

/* `results` is from results_find. */
struct flow_result flow_run(const struct source *source, const struct function *function,
                            const struct map *results);

#endif
