/* A decision and its conditions, and when a condition that && or || skips is evaluated all the same. */
#ifndef FINECOV_LABEL_DECISION_H
#define FINECOV_LABEL_DECISION_H

#include "label/predicate.h"
#include "label/syntax/dialect.h"

enum { DECISION_MOST_CONDITIONS = 128 };

struct condition {
    const struct node *node;
    const struct predicate *is[2]; /* that it is known to be false, and true */
    /* When it is harmless to evaluate though skipped, in terms of the conditions before it. */
    const struct predicate *harmless_when;
    bool is_always_known;
};

struct decision {
    const struct node *root;
    LIST(struct condition) conditions; /* from left to right, without the constant ones */
    enum skip skip_reason;
    bool looks_ahead; /* false if a sanitizer forbids evaluating what is skipped */
};

/* Whether the node is a decision. Parentheses and __builtin_expect around one are not part of it. */
bool decision_starts_at(const struct node *node);

/* Whether the node, below parentheses, is && or || or !. */
bool decision_is_connective(const struct node *node);

/* Whether the program branches on the value of this decision or part of one. */
bool decision_is_branched_on(const struct node *node);

const struct decision *decision_new(struct arena *arena, const struct source *source,
                                    const struct dialect *dialect, const struct node *root);

/* The condition that this node is, or NULL. */
const struct condition *decision_condition(const struct decision *decision, const struct node *node);

/* That a part of the decision is known to have this value, in three-valued logic. */
const struct predicate *decision_part_is(struct arena *arena, const struct decision *decision,
                                         const struct node *part, bool value);

/* Whether the program itself evaluates the condition, given the states of those before it. */
bool decision_evaluates(const struct decision *decision, size_t index, const enum state *states);

#endif
