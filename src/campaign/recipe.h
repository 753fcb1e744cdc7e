/* The compiler, the flags and the variables of each kind of build. */
#ifndef FINECOV_CAMPAIGN_RECIPE_H
#define FINECOV_CAMPAIGN_RECIPE_H

#include "campaign/shims.h"
#include "campaign/variant.h"

/* The variant must have its paths. Creates its folder, and may put files there. */
bool recipe_choose(const struct workshop *workshop, const struct variant *variant,
                   struct toolchain *toolchain, struct shims *shims, struct error *error);

#endif
