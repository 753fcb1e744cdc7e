/* Whether the build in a folder is the one that would be made now. */
#ifndef FINECOV_FUZZ_BUILDS_STAMP_H
#define FINECOV_FUZZ_BUILDS_STAMP_H

#include "fuzz/builds/compiler_scripts.h"
#include "fuzz/builds/variant.h"

/* A hash of the compilers, finecov among them, with their flags and variables, and the files that those name.
 */
uint64_t stamp_of_tools(const struct build_context *context, const struct compiler_scripts *scripts);

/* That with all else that is known before the build: its command, and a project's tree and environment. */
uint64_t stamp_of_recipe(const struct build_context *context, uint64_t tools);

/* Whether the variant was built by its `recipe`, and no file that it read or made has changed. Sets its
 * digest. */
bool stamp_holds(const struct build_context *context, struct variant *variant);

/* After a build. Sets its digest, and removes the compilers' results that it has not used. */
bool stamp_write(const struct build_context *context, struct variant *variant, struct error *error);

/* Where finecov-cc keeps results for the variant, and the file in which it lists what was read. */
const char *stamp_results(const struct build_context *context, const struct variant *variant);
const char *stamp_log(const struct build_context *context, const struct variant *variant);

#endif
