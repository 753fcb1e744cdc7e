/* Finding the inputs of a corpus. */
#ifndef FINECOV_COVERAGE_INPUTS_CORPUS_H
#define FINECOV_COVERAGE_INPUTS_CORPUS_H

#include "base/error.h"
#include "coverage/store/coverage.h"

/* The files that mark the output folders of `finecov fuzz`, of that with --oss-fuzz, and of `finecov
 * experiment`. */
#define CAMPAIGN_MARKER ".finecov-campaign"
#define SERIES_MARKER ".finecov-harnesses"
#define EXPERIMENT_MARKER ".finecov-experiment"

/* Adds the file, or the files in and below the folder in sorted order, except hidden ones. From the output of
 * AFL++ or of `finecov fuzz` it takes only the inputs. */
bool corpus_add(struct arena *arena, const char *path, string_list *inputs, struct error *error);

/* The same, and adds what a user may have meant as inputs to `left_out`. */
bool corpus_add_noting(struct arena *arena, const char *path, string_list *inputs, string_list *left_out,
                       struct error *error);

enum { CORPUS_LONGEST_EXTENSION = 12 };

/* With its dot, or "" if the name has none that a program would know. */
const char *corpus_extension_of(const char *path);

/* The one that most of them have, or "". */
const char *corpus_usual_extension(string_list paths);

/* The smallest first. */
void corpus_sort_by_size(string_list paths);

/* Whether one afl-fuzz works in the folder, as in OUT/default. */
bool corpus_is_afl_instance(struct arena *arena, const char *folder);

/* Adds a row for each input, in the order in which they were found. AFL++ puts that time in the name; for
 * other files it is how much younger they are than the oldest. */
void corpus_add_rows(struct arena *arena, string_list paths, struct coverage *coverage);

#endif
