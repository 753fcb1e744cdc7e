/* Labels, and the sites that they are tested at. */
#ifndef FINECOV_LABEL_LABEL_H
#define FINECOV_LABEL_LABEL_H

#include "label/decision.h"

/* What a site's predicates can see. */
enum capture {
    CAPTURE_NOTHING,  /* the site is a statement, or a function's body */
    CAPTURE_DECISION, /* the states of the decision's conditions */
    CAPTURE_VALUE,    /* operand 0 is the node's own value */
    CAPTURE_OPERANDS, /* operands 0 and 1 are the operator's; for a store, 0 is the target's old value
                       */
    CAPTURE_ARGUMENT, /* operand 0 is the truth of a user's predicate, or the expression of FINECOV_VALUES */
    CAPTURE_ACCESS,   /* the bytes that an lvalue designates */
    CAPTURE_BUFFERS,  /* the bytes that a call of memcpy or its kin accesses */
    CAPTURE_COUNT
};

/* What the frontier makes of a label. */
enum standing {
    STANDING_UNJUDGED, /* there is no frontier */
    STANDING_NEW,      /* the coverage file does not know it */
    STANDING_UNREACHED,
    STANDING_SELDOM,     /* reached, and covered by few inputs or none */
    STANDING_COMMON,     /* retired */
    STANDING_TOO_FAR,    /* retired until its site is reached */
    STANDING_TOO_HOT,    /* seldom covered, but retired because its site runs too often */
    STANDING_FOR_SEARCH, /* of memory: retired, since only a search build can test it */
};

struct label {
    uint64_t id;
    const char *criterion;
    const char *variant; /* which of its criterion's labels at this site it is; part of the id */
    const struct predicate *predicate;
    const struct predicate *tested; /* the predicate, or a simpler one that holds at the same times */
    const enum state *states;       /* if it is one combination of its decision's conditions */
    const char *reason;             /* why it is infeasible, if reasons were asked for */
    const struct label *twin; /* the first of its site's labels that is covered exactly when this one is */
    bool is_usual;            /* its criterion expects it to hold on nearly every run */
    bool is_infeasible;
    bool always_holds; /* whenever its site is reached */
    enum standing standing;
};

struct site {
    const struct function *function;
    const struct node *node;
    enum capture capture;
    const struct decision *decision;
    const char *file; /* below the root, or absolute */
    uint32_t line;
    int64_t runs; /* according to the frontier's coverage file */
    LIST(struct label) labels;
};

/* In the order of a walk that visits a node before its children; the sites of one node by capture. */
typedef LIST(struct site *) site_list;

/* Whether the label is neither infeasible nor retired. */
bool label_is_put_in(const struct label *label);

/* Whether the label holds whenever its expression is reached, and so tells a fuzzer nothing. */
bool label_is_free(const struct site *site, const struct label *label);

bool capture_is_of_memory(enum capture capture);

/* The token that says where the site is: the operator, or else the first. */
uint32_t site_anchor(const struct node *node, enum capture capture);

/* The tokens that say what the site is. For a statement with others inside, those before the first of them.
 */
struct span site_span(const struct node *node);

/* The type in which a value or an operand is captured. */
struct type site_operand_type(const struct node *node, enum capture capture, uint32_t index);

const struct predicate *site_operand(struct arena *arena, const struct site *site, uint32_t index);

/* Whether the old value of a store's target can be had by writing the target again. */
bool site_can_repeat_target(const struct source *source, const struct node *store);

/* Whether the decision is the `a` of GNU's `a ?: b`, and may have another value than 0 or 1. */
bool site_yields_tested_value(const struct node *decision);

#endif
