/* A campaign for each harness of a project, one after the other, on the same builds. */
#ifndef FINECOV_FUZZ_OSSFUZZ_SERIES_H
#define FINECOV_FUZZ_OSSFUZZ_SERIES_H

#include "fuzz/campaign/campaign.h"

/* The target has a `program_folder`. Each harness, or each of those named, gets a folder of its name in the
 * campaign's, and an equal part of the time. */
bool series_run(struct arena *arena, const struct campaign *campaign, string_list names, struct error *error);

#endif
