/* Pragmas that apply to the statement after them. */
#ifndef FINECOV_COMPILE_PARSE_PRAGMAS_H
#define FINECOV_COMPILE_PARSE_PRAGMAS_H

#include "label/syntax/tree.h"

/* Extends the statement over such pragmas, and marks what OpenMP and OpenACC forbid in it. Call once its
 * children are complete. */
void pragmas_bind(const struct source *source, struct node *statement);

#endif
