/* Adding to the result of an earlier run. */
#ifndef FINECOV_COVERAGE_REPLAY_EARLIER_H
#define FINECOV_COVERAGE_REPLAY_EARLIER_H

#include "coverage/replay/pool.h"

/* Whether the pool's program would give the same result again. Runs a few of the earlier inputs to see. */
bool earlier_is_same_build(struct arena *arena, const struct coverage *coverage, struct pool pool,
                           bool *is_same, struct error *error);

/* The inputs that the coverage lacks. A known one is found by its bytes, since fuzzers rename files. */
string_list earlier_leave_out(struct arena *arena, struct coverage *coverage, string_list paths);

/* Keeps in the coverage the bytes of those inputs that a later earlier_is_same_build needs. */
void earlier_keep_inputs(struct arena *arena, struct coverage *coverage);

#endif
