/* Which parts of a file the allow and deny lists leave without labels. */
#ifndef FINECOV_COMPILE_SELECT_EXCLUSION_H
#define FINECOV_COMPILE_SELECT_EXCLUSION_H

#include "compile/select/patterns.h"
#include "label/syntax/original.h"
#include "label/syntax/tree.h"

/* For each of the source's files, whether it is a system header that the allow list brings in. */
const bool *exclusion_wanted_headers(struct arena *arena, const struct source *source,
                                     const struct patterns *allow);

/* For each token, whether a site there is left out: it is denied, or there is an allow list that does not
 * name it. NULL if there are no lists. */
const bool *exclusion_find(struct arena *arena, struct originals *originals, function_list functions,
                           struct patterns *allow, struct patterns *deny);

#endif
