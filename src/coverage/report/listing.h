/* Every label, one to a line. */
#ifndef FINECOV_COVERAGE_REPORT_LISTING_H
#define FINECOV_COVERAGE_REPORT_LISTING_H

#include "base/json.h"
#include "coverage/store/coverage.h"

#include <stdio.h>

enum { LISTING_FORMAT = 1, LISTING_MOST_MISSES = 1000 };

/* As FILE:LINE: lines, which editors can jump to. */
void listing_print_text(const struct coverage *coverage, FILE *stream);

json_t *listing_label(struct arena *arena, const struct coverage *coverage, const struct label_row *label);
json_t *listing_closest(struct arena *arena, const struct coverage *coverage,
                        const struct closest_row *closest);

struct json_long_array listing_array(const char *key, const struct coverage *coverage);

/* `members` is an object with further members of the top object. It is released. */
void listing_print_json(const struct coverage *coverage, json_t *members, FILE *stream);

#endif
