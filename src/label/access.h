/* Accesses to memory: where they take place, and which object they should stay in. */
#ifndef FINECOV_LABEL_ACCESS_H
#define FINECOV_LABEL_ACCESS_H

#include "label/syntax/tree.h"

/* What an address is computed from: `p` in `p[i]`, in `*(p + i)` and in `&p->field`. */
struct origin {
    const struct node *node; /* NULL for a literal or a constant */
    bool is_variable;        /* the node is the object itself. Else its value is a pointer into the object */
};

struct origin origin_of_lvalue(const struct node *lvalue);
struct origin origin_of_pointer(const struct node *pointer);

/* Whether the bounds can be had, from the variable's type or else from the allocator. */
bool origin_has_size(struct origin origin);

/* Whether the node is an lvalue that is read or written, and that a pointer or an index could put out of
 * bounds. */
bool access_is_at(const struct node *node);

/* The lvalue without the `.` members at its end: for an access, `*p`, `p[i]` or `p->field`. */
const struct node *access_place(const struct node *lvalue);

/* The operand of such a place that is the pointer or the array. */
const struct node *access_pointer(const struct node *place);

#endif
