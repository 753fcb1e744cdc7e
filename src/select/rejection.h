/* Giving up on single functions when the compiler rejects a labelled file. */
#ifndef FINECOV_SELECT_REJECTION_H
#define FINECOV_SELECT_REJECTION_H

#include "syntax/tree.h"

/* Puts an obstacle on each function in which the compiler's messages, `FILE:LINE:...error...`, place an
 * error. */
void rejection_apply(struct arena *arena, const struct source *source, function_list functions,
                     const char *messages);

#endif
