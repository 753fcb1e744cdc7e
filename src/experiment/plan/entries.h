/* The syntax of a plan: `[kind name]` headings and `key = value` lines. */
#ifndef FINECOV_EXPERIMENT_PLAN_ENTRIES_H
#define FINECOV_EXPERIMENT_PLAN_ENTRIES_H

#include "base/error.h"
#include "base/list.h"

struct entry {
    bool is_heading;
    const char *key; /* or a heading's kind; in lower case, with - for _ */
    const char *value;
    unsigned line;
};

typedef LIST(struct entry) entry_list;

/* `path` is for messages. */
bool entries_parse(struct arena *arena, const char *path, const char *text, entry_list *entries,
                   struct error *error);

#endif
