/* The lists that FINECOV_ALLOW and FINECOV_DENY name. */
#ifndef FINECOV_COMPILE_SELECT_PATTERNS_H
#define FINECOV_COMPILE_SELECT_PATTERNS_H

#include "base/error.h"
#include "base/list.h"

enum pattern_kind { PATTERN_SOURCE, PATTERN_FUNCTION, PATTERN_MACRO, PATTERN_CALL };

struct pattern {
    enum pattern_kind kind;
    const char *glob;
    const char *suffix_glob; /* for a file: the same after a star */
    const char *written;     /* the line, for messages */
    unsigned line;
    bool has_matched;
};

struct patterns {
    const char *path; /* NULL if there is no list */
    LIST(struct pattern) list;
};

bool patterns_read(struct arena *arena, const char *path, struct patterns *patterns, struct error *error);

/* The same for bytes in memory; `patterns->path` must be set. */
bool patterns_parse(struct arena *arena, const char *text, struct patterns *patterns, struct error *error);

/* Whether a pattern of this kind matches the name, or the end of it for a file. Notes all that do. */
bool patterns_match(struct patterns *patterns, enum pattern_kind kind, const char *name);

/* Whether the header is matched by a pattern that would not match just any header. */
bool patterns_name_header(const struct patterns *patterns, const char *path);

bool patterns_have(const struct patterns *patterns, enum pattern_kind kind);

#endif
