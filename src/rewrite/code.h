/* Predicates as C that cannot trap, overflow or raise a floating-point flag. */
#ifndef FINECOV_REWRITE_CODE_H
#define FINECOV_REWRITE_CODE_H

#include "label/predicate.h"

/* `names` are the temporaries that hold the operands or the states. If `is_nested`, the code can be an
 * operand. */
void code_add_predicate(struct text *text, const struct predicate *predicate, const char *const *names,
                        bool is_nested);

#endif
