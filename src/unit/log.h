/* The lines of FINECOV_LOG. docs/compiling.md describes their fields. */
#ifndef FINECOV_UNIT_LOG_H
#define FINECOV_UNIT_LOG_H

#include "criteria/tally.h"
#include "label/label.h"

struct log_entry {
    const char *file;
    const char *fallback; /* why the file was compiled unchanged, or NULL */
    bool is_other_language;
    struct tally tally;
    site_list sites;                /* if given, those that the budget dropped are listed */
    criteria_set frontier_criteria; /* if they were taken from the frontier's coverage file */
    string_list allowed, unmatched; /* the lines of FINECOV_ALLOW that match something here, and the rest */
};

/* One line of JSON, with its newline. */
const char *log_format(struct arena *arena, const struct log_entry *entry);

/* The counts as JSON members, for an object that the caller opens and closes. */
void log_add_counts(struct text *json, const struct tally *tally);

#endif
