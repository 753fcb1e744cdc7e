/* Which locals can be followed: those that nothing but plain, ordered assignments in the tree can change. */
#ifndef FINECOV_COMPILE_PRUNE_LOCALS_H
#define FINECOV_COMPILE_PRUNE_LOCALS_H

#include "compile/prune/bounds.h"

struct local {
    bool is_followed, is_parameter;
    bool is_disqualified;
    uint32_t slot; /* locals whose scopes do not overlap share one */
    struct type type;
    struct span scope;
};

struct locals {
    struct local *by_index; /* of the variable */
    uint32_t slot_count;
};

struct locals locals_find(struct arena *arena, const struct source *source, const struct function *function);

/* The followed local that the lvalue or the declarator is, or NULL. */
const struct local *locals_named(const struct locals *locals, const struct node *node);

/* Whether C leaves open the order in which the node's children are evaluated. */
bool locals_are_unordered_in(const struct node *node);

#endif
