/* Giving up on single functions when the compiler rejects a labelled file. */
#ifndef FINECOV_COMPILE_SELECT_REJECTION_H
#define FINECOV_COMPILE_SELECT_REJECTION_H

#include "label/syntax/tree.h"

/* Puts a skip reason on each function in which the compiler's messages, `FILE:LINE:...error...`, place an
 * error. */
void rejection_apply(struct arena *arena, const struct source *source, function_list functions,
                     const char *messages);

#endif
