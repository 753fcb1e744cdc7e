/* The file of FINECOV_LABELS: a `path:line: predicate` on each line. */
#ifndef FINECOV_COMPILE_USER_REQUESTS_H
#define FINECOV_COMPILE_USER_REQUESTS_H

#include "base/error.h"
#include "base/list.h"

#include <stdint.h>

/* A campaign builds copies of a project. It sets this to the project's own folder, which absolute paths name.
 */
#define REQUESTS_TREE_VARIABLE "__FINECOV_TREE"

struct request {
    unsigned number;  /* its own line */
    const char *file; /* absolute, or else the end of a path */
    uint32_t line;
    const char *predicate;
    bool has_matched;
};

struct requests {
    const char *path;
    LIST(struct request) list;
};

/* `tree` may be NULL. */
bool requests_read(struct arena *arena, const char *path, const char *tree, struct requests *requests,
                   struct error *error);

/* The same for the file's bytes. The path must be set. */
bool requests_parse(struct arena *arena, const char *text, const char *tree, struct requests *requests,
                    struct error *error);

/* Whether the text can be one expression: its brackets and quotes are closed, and it has no ; { or }. */
bool requests_is_enclosed(const char *predicate);

/* Always false. */
bool requests_refuse(const struct requests *requests, const struct request *request, const char *problem,
                     const char *cure, struct error *error);

#endif
