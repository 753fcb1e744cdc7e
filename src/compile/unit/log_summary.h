/* What labelling did to a set of files: counts by file and criterion, and what was left out. */
#ifndef FINECOV_COMPILE_UNIT_LOG_SUMMARY_H
#define FINECOV_COMPILE_UNIT_LOG_SUMMARY_H

#include "base/json.h"
#include "compile/unit/log.h"

#include <stdio.h>

typedef LIST(struct log_entry) log_entries;

/* Adds the lines of a FINECOV_LOG. A file that was compiled several times counts each time. */
bool log_summary_read_log(struct arena *arena, const char *path, log_entries *entries, struct error *error);

/* Has a column for each criterion in `shown`, and for any other that has candidates. */
void log_summary_print(struct arena *arena, log_entries entries, criteria_set shown, FILE *stream);

/* Just the files that get no labels. */
void log_summary_print_unchanged(log_entries entries, FILE *stream);

/* Prints to stderr if the coverage file of FINECOV_FRONTIER knows less than half of the labels. */
void log_summary_warn_of_stale_frontier(log_entries entries);

/* The lines of FINECOV_ALLOW that match nothing in any file of a log. */
string_list log_summary_unmatched(struct arena *arena, log_entries entries);

/* An object with the totals, and the entries as "files". */
json_t *log_summary_json(log_entries entries);

#endif
