/* Chooses few and small inputs that cover what a whole corpus does. */
#ifndef FINECOV_COVERAGE_REPLAY_MINIMIZE_H
#define FINECOV_COVERAGE_REPLAY_MINIMIZE_H

#include "coverage/replay/replay.h"

struct minimum {
    LIST(const struct input_row *) inputs;
};

/* Runs the replay, and gives the chosen inputs. One that crashes or times out is chosen only for labels that
 * no other covers. */
bool minimize_run(struct arena *arena, struct replay replay, struct coverage *coverage,
                  struct minimum *minimum, struct error *error);

#endif
