/* What labelling did to a set of files: counts by file and criterion, and what was left out. */
#ifndef FINECOV_REPORT_CENSUS_H
#define FINECOV_REPORT_CENSUS_H

#include "base/json.h"
#include "unit/log.h"

#include <stdio.h>

typedef LIST(struct log_entry) census;

/* Adds the lines of a FINECOV_LOG. A file that was compiled several times counts each time. */
bool census_read_log(struct arena *arena, const char *path, census *entries, struct error *error);

/* Has a column for each criterion in `shown`, and for any other that has candidates. */
void census_print(struct arena *arena, census entries, criteria_set shown, FILE *stream);

/* Just the files that get no labels. */
void census_print_unchanged(census entries, FILE *stream);

/* Prints to stderr if the coverage file of FINECOV_FRONTIER knows less than half of the labels. */
void census_warn_of_stale_frontier(census entries);

/* The lines of FINECOV_ALLOW that match nothing in any file of a log, and the warning for one. */
string_list census_unmatched(struct arena *arena, census entries);
const char *census_words_for_unmatched(struct arena *arena, const char *pattern);

/* An object with the totals, and the entries as "files". */
json_t *census_json(struct arena *arena, census entries);

#endif
