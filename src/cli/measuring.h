/* What `finecov cover` and `finecov minimize` both take. */
#ifndef FINECOV_CLI_MEASURING_H
#define FINECOV_CLI_MEASURING_H

#include "cli/command.h"
#include "coverage/inputs/given_inputs.h"
#include "coverage/replay/replay.h"

#define MEASURING_OPTIONS (OPTION_BIT(INPUTS) | OPTION_BIT(OUTPUT) | OPTION_BIT(TIMEOUT) | OPTION_BIT(JOBS))

typedef bool measuring_work(struct arena *arena, const struct invocation *invocation, struct replay replay,
                            const struct given_inputs *given, struct error *error);

/* Reads those options, and does the work while the inputs are there. Without -i, the replay has none. */
bool measuring_run(struct arena *arena, const struct command *command, const struct invocation *invocation,
                   measuring_work *work, struct error *error);

#endif
