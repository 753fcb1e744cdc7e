/* Has the real compiler expand the macros in predicates, with the definitions that hold at their places. */
#ifndef FINECOV_COMPILE_USER_EXPANSION_H
#define FINECOV_COMPILE_USER_EXPANSION_H

#include "compile/user/placement.h"

/* Sets each `predicate`, and leaves its files in the folder. */
bool expansion_run(struct arena *arena, string_list compiler, const char *folder, const struct source *source,
                   struct placements *placements, struct error *error);

#endif
