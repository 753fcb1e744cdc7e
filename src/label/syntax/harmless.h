/* Whether a condition that the program skips can be evaluated without anything coming of it. */
#ifndef FINECOV_LABEL_SYNTAX_HARMLESS_H
#define FINECOV_LABEL_SYNTAX_HARMLESS_H

#include "label/syntax/tree.h"

typedef LIST(const struct node *) read_list;

/* False if evaluating the expression could call, write, trap, overflow or raise a floating-point flag.
 * Otherwise adds to `needs` the reads that are harmless only when the program has just made them itself. */
bool harmless_if(struct arena *arena, const struct node *expression, read_list *needs);

/* Whether every evaluation of the expression reads this lvalue. */
bool harmless_surely_reads(const struct node *expression, const struct node *lvalue);

/* Whether every evaluation of the expression assigns the local that this lvalue is or is part of. */
bool harmless_surely_assigns(const struct node *expression, const struct node *lvalue);

#endif
