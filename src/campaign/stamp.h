/* Whether the build in a folder is the one that would be made now. */
#ifndef FINECOV_CAMPAIGN_STAMP_H
#define FINECOV_CAMPAIGN_STAMP_H

#include "campaign/shims.h"
#include "campaign/variant.h"

/* A hash of the compilers, finecov among them, with their flags and variables, and the files that those name.
 */
uint64_t stamp_of_tools(const struct workshop *workshop, const struct shims *shims);

/* That with all else that is known before the build: its command, and a project's tree and environment. */
uint64_t stamp_of_recipe(const struct workshop *workshop, uint64_t tools);

/* Whether the variant was built by its `recipe`, and no file that it read or made has changed. Sets its
 * digest. */
bool stamp_holds(const struct workshop *workshop, struct variant *variant);

/* After a build. Sets its digest, and removes the compilers' results that it has not used. */
bool stamp_write(const struct workshop *workshop, struct variant *variant, struct error *error);

/* Where finecov-cc keeps results for the variant, and the file in which it lists what was read. */
const char *stamp_results(const struct workshop *workshop, const struct variant *variant);
const char *stamp_log(const struct workshop *workshop, const struct variant *variant);

#endif
