/* The inputs that a user names with -i: files, folders and archives of seeds. Whatever is not used as it is
 * gets a warning. */
#ifndef FINECOV_COVERAGE_INPUTS_GIVEN_INPUTS_H
#define FINECOV_COVERAGE_INPUTS_GIVEN_INPUTS_H

#include "base/error.h"
#include "base/list.h"

struct given_inputs {
    string_list paths;    /* each file once */
    string_list archives; /* those that were unpacked, each into a numbered folder of `unpacked` */
    const char *unpacked; /* a temporary folder, or NULL */
};

/* Close it whether or not this succeeds. */
bool given_inputs_open(struct arena *arena, string_list named, struct given_inputs *given,
                       struct error *error);

/* The path as the user would know it: that of a member is below its archive's. */
const char *given_inputs_origin(struct arena *arena, const struct given_inputs *given, const char *path);

void given_inputs_close(struct given_inputs *given);

#endif
