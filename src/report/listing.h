/* Every label, one to a line. */
#ifndef FINECOV_REPORT_LISTING_H
#define FINECOV_REPORT_LISTING_H

#include "coverage/coverage.h"

#include <stdio.h>

enum { LISTING_FORMAT = 1 };

/* As FILE:LINE: lines, which editors can jump to. */
void listing_print_text(const struct coverage *coverage, FILE *stream);

void listing_print_json_array(const struct coverage *coverage, FILE *stream);

/* `members` are further members of the top object, as JSON text. */
void listing_print_json(const struct coverage *coverage, const char *members, FILE *stream);

#endif
