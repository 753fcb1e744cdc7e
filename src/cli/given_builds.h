/* Builds that the user has made, which are told apart by what is in them. */
#ifndef FINECOV_CLI_GIVEN_BUILDS_H
#define FINECOV_CLI_GIVEN_BUILDS_H

#include "fuzz/campaign/campaign.h"

/* Gives each its place in the campaign's target, and chooses the fuzzer that fits. `values` are the options'.
 */
bool given_builds_sort(struct arena *arena, const char *const *values, struct campaign *campaign,
                       struct error *error);

#endif
