/* Predicates as C that cannot trap, overflow or raise a floating-point flag. */
#ifndef FINECOV_COMPILE_REWRITE_CODE_H
#define FINECOV_COMPILE_REWRITE_CODE_H

#include "label/predicate.h"

/* A compiler takes `x + x == 0` for `x == 0`, so a divisor that has overflowed could slip past its test.
 * Divisions therefore mix their operands with a zero that the compiler cannot see, whose name follows those
 * of the operands. */
enum { CODE_HIDDEN_ZERO = 2 };

bool code_needs_hidden_zero(const struct predicate *predicate);

/* A compiler also turns `x >= 100` into `x > 99`. CmpLog would then try 99, and fail. So bounds are mixed
 * with that zero too, if it has a name. */
bool code_has_bound(const struct predicate *predicate);

/* `names` are the temporaries that hold the operands or the states. If `is_nested`, the code can be an
 * operand. */
void code_add_predicate(struct text *text, const struct predicate *predicate, const char *const *names,
                        bool is_nested);

#endif
