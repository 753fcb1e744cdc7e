/* Bugs for the terminal. */
#ifndef FINECOV_FUZZ_BUGS_BUG_TEXT_H
#define FINECOV_FUZZ_BUGS_BUG_TEXT_H

#include "fuzz/bugs/bug.h"

/* Such as "high severity; 3 stacks; label 1f0c... (p[i]: past the end)". */
const char *bug_text_details(struct arena *arena, const struct bug *bug);

/* Why the bug could not be checked in this run. */
const char *bug_text_unchecked(struct arena *arena, const struct bug *bug);

/* On standard output. They must be sorted. `folder` is the campaign's, as the user names it. */
void bug_text_print(struct arena *arena, const struct bugs *bugs, const char *folder);

#endif
