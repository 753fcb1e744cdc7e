/* Which locals surely hold a value, by a flow analysis over the function. */
#ifndef FINECOV_COMPILE_PARSE_INITIALISED_H
#define FINECOV_COMPILE_PARSE_INITIALISED_H

#include "label/syntax/tree.h"

/* Sets `is_initialised` on uses of locals. The arena only has to outlive the call. */
void initialised_find(struct arena *scratch, const struct function *function);

#endif
