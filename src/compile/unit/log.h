/* The lines of FINECOV_LOG. docs/reference.md describes their fields. */
#ifndef FINECOV_COMPILE_UNIT_LOG_H
#define FINECOV_COMPILE_UNIT_LOG_H

#include "base/json.h"
#include "compile/criteria/tally.h"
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

json_t *log_json(const struct log_entry *entry);

/* That on one line, with its newline. */
const char *log_format(struct arena *arena, const struct log_entry *entry);

/* An object with those of its members that are counts. */
json_t *log_counts(const struct tally *tally);

#endif
