/* Collects what a program built in measure mode records.
 *
 * Each labelled C file keeps one file in the folder that FINECOV_RECORD names, called HASH-SITES-LABELS-SIZE.
 * It has a 64-bit count of runs for each site, a byte for each label, and SIZE bytes of JSON that describe
 * them:
 *
 *     {"format": 1, "text": hash of the preprocessed file,
 *      "sources": [[file, absolute path in hexadecimal, hash of its bytes]...],
 *      "sites": [[line, file, function, expression, [id, criterion, variant, predicate]...]...]}
 *
 * A label may have a fifth member: why it is infeasible, or true if it always holds. An empty file or
 * function is that of the site before. Users keep measuring builds, so every format stays readable. */
#ifndef FINECOV_COVERAGE_RECORD_H
#define FINECOV_COVERAGE_RECORD_H

#include "coverage/catalogue.h"

enum { RECORD_FORMAT = 1 };

struct record;

/* Creates the folder. Units are added to the catalogue as their files appear there. NULL on an error. */
struct record *record_open(const char *folder, struct catalogue *catalogue, struct error *error);

/* Replaces the trace by what has been recorded since the last call. */
bool record_take(struct record *record, int64_t input, struct trace *trace, struct error *error);

void record_close(struct record *record);

#endif
