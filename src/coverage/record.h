/* Collects what a program built in measure mode records.
 *
 * Each labelled C file keeps one file in the folder that FINECOV_RECORD names, called HASH-SITES-LABELS-SIZE.
 * It has a 64-bit count of runs for each site, a byte for each label, and SIZE bytes of JSON that describe
 * them:
 *
 *     {"format": 1, "sites": [[line, file, function, expression, [id, criterion, variant, predicate]...]...]}
 *
 * A label may have a fifth member: why it is infeasible, or true if it always holds.
 * An empty file or function is that of the site before. Users keep measuring builds, so every format stays
 * readable. */
#ifndef FINECOV_COVERAGE_RECORD_H
#define FINECOV_COVERAGE_RECORD_H

#include "base/error.h"
#include "coverage/coverage.h"

enum { RECORD_FORMAT = 1 };

struct record;

/* Labels are added to `coverage` as their files appear in the folder. */
struct record *record_open(struct arena *arena, const char *folder, struct coverage *coverage);

/* Credits what has been recorded to the latest of the coverage's inputs, and clears it for the next. */
bool record_collect(struct record *record, struct error *error);

void record_close(struct record *record);

#endif
