/* What `finecov cover` and `finecov minimize` both take. */
#ifndef FINECOV_CLI_MEASURING_H
#define FINECOV_CLI_MEASURING_H

#include "cli/command.h"
#include "coverage/replay.h"

#define MEASURING_OPTIONS (OPTION_BIT(INPUTS) | OPTION_BIT(OUTPUT) | OPTION_BIT(TIMEOUT) | OPTION_BIT(JOBS))

/* Leaves the replay without inputs only if no corpus was named. */
bool measuring_read(struct arena *arena, const struct command *command, const struct invocation *invocation,
                    struct replay *replay, struct error *error);

#endif
