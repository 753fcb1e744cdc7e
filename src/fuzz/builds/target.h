/* What a campaign fuzzes: C files that we compile, a project with a build of its own, or builds that the user
 * has. */
#ifndef FINECOV_FUZZ_BUILDS_TARGET_H
#define FINECOV_FUZZ_BUILDS_TARGET_H

#include "base/list.h"
#include "fuzz/build_kind.h"

/* A file or a folder, and its place in the tree that is built. */
struct target_part {
    const char *from, *to;
};

struct target {
    string_list sources, flags;
    const char *tree; /* the project's folder, absolute; NULL unless it is to be built */
    const char *build_command;
    const char *program;            /* the project's, relative to its folder */
    LIST(struct target_part) parts; /* if any, they make up what is built, in place of `tree` alone */
    const char
        *program_folder; /* where the build leaves several harnesses, or NULL. `program` may then be NULL */
    string_list builds;  /* the user's own, as they were named */
    const char *given[BUILD_KIND_COUNT]; /* the same, absolute; NULL for those that are missing */
    const char *home; /* without a tree: the folder that the program's relative paths start from */
    string_list arguments, environment;
};

/* For the heading of a report. */
const char *target_name(const struct target *target);

/* The variables, harness and options that decide whether an input shows a bug, as they would be typed. */
const char *target_settings(struct arena *arena, const struct target *target);

#endif
