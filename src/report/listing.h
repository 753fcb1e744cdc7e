/* Every label, one to a line. */
#ifndef FINECOV_REPORT_LISTING_H
#define FINECOV_REPORT_LISTING_H

#include "base/json.h"
#include "coverage/coverage.h"

#include <stdio.h>

enum { LISTING_FORMAT = 1, LISTING_MOST_MISSES = 1000 };

/* As FILE:LINE: lines, which editors can jump to. */
void listing_print_text(const struct coverage *coverage, FILE *stream);

json_t *listing_label(struct arena *arena, const struct coverage *coverage, const struct label_row *label);
json_t *listing_closest(struct arena *arena, const struct coverage *coverage,
                        const struct closest_row *closest);

void listing_print_json_array(const struct coverage *coverage, FILE *stream);

/* `members` is an object with further members of the top object, and at least one. It is released. */
void listing_print_json(const struct coverage *coverage, json_t *members, FILE *stream);

#endif
