/* finecov fuzz. A plan's targets and arms are written in its options too. */
#ifndef FINECOV_CLI_FUZZ_H
#define FINECOV_CLI_FUZZ_H

#include "cli/command.h"
#include "fuzz/campaign/campaign.h"

/* Checks all that can be checked without building. May set variables of the sanitizers. */
bool fuzz_read(struct arena *arena, const struct invocation *invocation, struct campaign *campaign,
               struct error *error);

#endif
