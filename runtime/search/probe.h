/* Finding the bytes that move distances. One pass over an input serves all the labels that it holds. */
#ifndef FINECOV_RUNTIME_PROBE_H
#define FINECOV_RUNTIME_PROBE_H

#include "shared.h"

/* Roughly what probing the input would take. */
uint64_t probe_cost_ns(const struct input *input);

/* Changes each byte of shared->base by one, and then tries to solve each label with what that has shown. */
void probe_base(void);

#endif
