/* What the engines know of the labels that are not yet true: how long they have aimed at each, and the inputs
 * that came closer than any of the corpus. */
#ifndef FINECOV_FUZZ_SEARCH_HELD_H
#define FINECOV_FUZZ_SEARCH_HELD_H

#include "coverage/replay/replay.h"
#include "fuzz/output/folder.h"

/* Adds that to the coverage, once the engines have stopped, and keeps those inputs in the folder's closest/.
 * They are measured by `replay`, the closest first, for a hundredth of `searched_ms` and a second. */
bool held_merge(struct arena *arena, const struct campaign_folder *folder, struct replay replay,
                int64_t searched_ms, struct coverage *coverage, struct error *error);

#endif
