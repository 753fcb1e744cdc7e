/* Pragmas that apply to the statement after them. */
#ifndef FINECOV_SYNTAX_PRAGMAS_H
#define FINECOV_SYNTAX_PRAGMAS_H

#include "syntax/tree.h"

/* Extends the statement over such pragmas, and marks what OpenMP and OpenACC forbid in it. Call once its
 * children are complete. */
void pragmas_bind(const struct source *source, struct node *statement);

#endif
