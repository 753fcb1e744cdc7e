/* Scripts with the names of compilers, which run finecov-cc with the settings of one build. First on PATH,
 * they also catch a build that ignores CC or clears its environment. */
#ifndef FINECOV_CAMPAIGN_SHIMS_H
#define FINECOV_CAMPAIGN_SHIMS_H

#include "base/error.h"
#include "base/list.h"

/* Among the scripts are `cc` and `c++`. `compiler` is the real C compiler with its flags. In `environment`,
 * NAME=VALUE sets and NAME alone removes. */
bool shims_write(struct arena *arena, const char *folder, string_list compiler, string_list environment,
                 struct error *error);

#endif
