/* The little of a Dockerfile that says where sources go. */
#ifndef FINECOV_FUZZ_OSSFUZZ_DOCKERFILE_H
#define FINECOV_FUZZ_OSSFUZZ_DOCKERFILE_H

#include "base/list.h"

/* Destinations are relative to $SRC, which is ".". */
struct dockerfile_step {
    const char *from, *to;
    bool is_into_folder;
};

struct dockerfile {
    LIST(struct dockerfile_step) clones; /* from a URL */
    LIST(struct dockerfile_step) copies; /* from a pattern */
    const char *work_folder;
    string_list file_commands;  /* lines for sh that only arrange files below $SRC */
    string_list other_commands; /* that it would run too, but for installing packages */
};

struct dockerfile dockerfile_parse(struct arena *arena, const char *text);

#endif
