/* What each node may read and write, and where the order of evaluation could therefore matter. */
#ifndef FINECOV_LABEL_SYNTAX_EFFECTS_H
#define FINECOV_LABEL_SYNTAX_EFFECTS_H

#include "label/syntax/dialect.h"
#include "label/syntax/tree.h"

/* Sets `is_escaped` on the function's locals, and `effects`, `has_order_conflict` and `is_order_fragile`. */
void effects_find(struct function *function, const struct dialect *dialect);

/* Whether the lvalue is a local, or part of one, that nothing else can reach. */
bool effects_is_private(const struct node *lvalue);

#endif
