/* Which label a bug's input makes true at the faulty line. */
#ifndef FINECOV_FUZZ_BUGS_BUG_LABEL_H
#define FINECOV_FUZZ_BUGS_BUG_LABEL_H

#include "coverage/replay/replay.h"
#include "fuzz/bugs/bug.h"

/* For the open bugs that lack one. The replay names a measuring or a search build, and has no inputs. */
bool bug_labels_find(struct arena *arena, struct bugs *bugs, struct replay replay, struct error *error);

#endif
