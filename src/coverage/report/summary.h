/* How many labels are covered, by criterion, file and function. */
#ifndef FINECOV_COVERAGE_REPORT_SUMMARY_H
#define FINECOV_COVERAGE_REPORT_SUMMARY_H

#include "base/json.h"
#include "coverage/store/coverage.h"

#include <stdio.h>

void summary_print_criteria(struct arena *arena, const struct coverage *coverage, FILE *stream);
void summary_print_files(struct arena *arena, const struct coverage *coverage, FILE *stream);

/* Those with most labels that are reached and not covered come first. */
void summary_print_functions(struct arena *arena, const struct coverage *coverage, size_t most, FILE *stream);

/* A line about the inputs and how they ended. */
void summary_print_inputs(const struct coverage *coverage, FILE *stream);

/* A JSON object with the counts of each criterion. */
json_t *summary_json(struct arena *arena, const struct coverage *coverage);

#endif
