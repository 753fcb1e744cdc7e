/* Gives each task processor cores of its own, also among several experiments on one machine. */
#ifndef FINECOV_EXPERIMENT_TRIALS_CORES_H
#define FINECOV_EXPERIMENT_TRIALS_CORES_H

#include "base/error.h"

/* How many this process may use. */
size_t cores_available(void);

/* As Linux names the model; "" if it does not. */
const char *cores_model(struct arena *arena);

/* Waits until that many are free, and confines this process and its children to them until they end. */
bool cores_claim(size_t count, struct error *error);

#endif
