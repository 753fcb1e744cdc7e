/* Builds that the trials of an experiment share. Each is made once, by whichever process needs it first. */
#ifndef FINECOV_EXPERIMENT_TRIALS_PREBUILT_H
#define FINECOV_EXPERIMENT_TRIALS_PREBUILT_H

#include "fuzz/builds/variant.h"

/* The `take` of a struct prebuilt. It leaves the variant built. */
bool prebuilt_take(const struct build_context *context, struct variant *variant, struct error *error);

#endif
