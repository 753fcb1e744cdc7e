/* Blockers: decisions that never go one of their ways, with the code that lies only that way. */
#ifndef FINECOV_COVERAGE_ADVICE_BLOCKERS_H
#define FINECOV_COVERAGE_ADVICE_BLOCKERS_H

#include "base/text.h"
#include "coverage/advice/graph.h"

enum cure_kind { CURE_NONE, CURE_SEED, CURE_TOKEN, CURE_CHECKSUM, CURE_OPTION };

struct cure {
    enum cure_kind kind;
    const char *words; /* NULL for none */
    LIST(struct text) tokens;
};

/* A condition that never has the value that the other way needs. */
struct culprit {
    const struct graph_condition *condition;
    bool wanted;
    const struct label_row *label; /* that it has that value, or NULL */
};

typedef LIST(struct culprit) culprit_list;

struct blocker {
    /* The outcomes that never happen, the one with most behind it first. They are several if they lead to one
     * place, or test one state for one value. */
    LIST(struct graph_choice) choices;
    culprit_list culprits; /* of the first choice. There are none if only a combination is missing */
    size_t lines;
    LIST(const struct function_row *) functions; /* that lie wholly behind it, the longest first */
    struct cure cure;
};

/* A function that did not run, and to which no blocker leads. */
struct unreachable {
    const struct function_row *function;
    const struct function_row *named_by; /* code that ran and takes its address, or has no labels; or NULL */
    size_t lines, function_count;        /* with all that only it leads to */
};

typedef LIST(struct unreachable) unreachable_list;

struct blockers {
    LIST(struct blocker *) list;   /* most lines first */
    unreachable_list unreachables; /* likewise, without those that only another leads to */
    size_t unreachable_lines, unreachable_functions;
    unreachable_list indirect; /* likewise, those with `named_by`, which an input may yet reach */

    /* For each block: the blocker that it lies behind or NULL, and whether any way is known to lead to it. */
    const struct blocker **blocker_of;
    bool *is_reachable;
};

/* Without their cures. */
struct blockers blockers_find(struct arena *arena, const struct graph *graph);

culprit_list culprits_find(struct arena *arena, struct graph_choice choice);

/* The condition as it would have to be, such as "!(n < 4)". */
const char *culprit_words(struct arena *arena, const struct culprit *culprit);

/* The comparison that it needs, such as ">=", or NULL. */
const char *culprit_comparison(const struct culprit *culprit);

/* The stores that could give its state the value that it needs. It must have a state and a constant. */
store_list culprit_setters(struct arena *arena, const struct graph *graph, const struct culprit *culprit);

/* Whether this value of the condition's subject gives it what it needs. It must have a constant. */
bool culprit_accepts(const struct culprit *culprit, int64_t value);

#endif
