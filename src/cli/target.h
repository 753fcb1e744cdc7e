/* What `finecov fuzz` is to build and run: C files, or --source, --build and --run. */
#ifndef FINECOV_CLI_TARGET_H
#define FINECOV_CLI_TARGET_H

#include "cli/command.h"
#include "fuzz/campaign/campaign.h"

bool target_read(struct arena *arena, const struct invocation *invocation, struct target *target,
                 struct error *error);

#endif
