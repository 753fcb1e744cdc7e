/* The compiler, the flags and the variables of each kind of build. */
#ifndef FINECOV_FUZZ_BUILDS_RECIPE_H
#define FINECOV_FUZZ_BUILDS_RECIPE_H

#include "fuzz/builds/compiler_scripts.h"
#include "fuzz/builds/variant.h"

/* The variant must have its paths. Creates its folder, and may put files there. */
bool recipe_choose(const struct build_context *context, const struct variant *variant,
                   struct toolchain *toolchain, struct compiler_scripts *scripts, struct error *error);

#endif
