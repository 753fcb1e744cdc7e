/* Reading our own environment, and changing it for a while. */
#ifndef FINECOV_BASE_ENVIRONMENT_H
#define FINECOV_BASE_ENVIRONMENT_H

#include "base/list.h"

/* NULL for one that is not set, or is empty. */
const char *environment_value(const char *name);

/* Each variable as NAME=VALUE. */
string_list environment_save(struct arena *arena);

/* Sets each NAME=VALUE. */
void environment_set(string_list assignments);

/* Makes these the only variables. */
void environment_restore(string_list saved);

bool environment_is_assignment(const char *word);

#endif
