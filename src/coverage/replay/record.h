/* Collects what a program built in measure mode records.
 *
 * Each C file keeps one file in the folder that FINECOV_RECORD names, called HASH-SITES-BYTES-SIZE. It has a
 * 64-bit count of runs for each site, then BYTES bytes, and then SIZE bytes of JSON that describe the rest:
 *
 *     {"format": 2, "text": hash of the preprocessed file, "closest": whether it is of a search build,
 *      "sources": [[file, absolute path in hexadecimal, hash of its bytes]...],
 *      "sites": [[line, file, function, expression, [id, criterion, variant, predicate]...]...],
 *      "outline": as compile/outline/outline.h has it}
 *
 * The bytes are a flag for each label and then for each counted block. In a search build, a struct
 * __finecov_closest for each label follows at record_closest_at.
 *
 * A label may have a fifth member: why it is infeasible, true if it always holds, or 0. In a search build, a
 * sixth describes its operands, unless they are those of the label before. An empty file or function is that
 * of the site before. A file without labels has only "format" and "unlabelled": [[path, reason]...].
 *
 * Users keep measuring builds, so every format stays readable. Format 1 has only sources, sites and their
 * flags. */
#ifndef FINECOV_COVERAGE_REPLAY_RECORD_H
#define FINECOV_COVERAGE_REPLAY_RECORD_H

#include "coverage/replay/catalogue.h"

enum { RECORD_FORMAT = 2 };

static inline size_t record_closest_at(size_t flag_count)
{
    return (flag_count / sizeof(uint64_t) + 1) * sizeof(uint64_t);
}

struct record;

/* Creates the folder. Units are added to the catalogue as their files appear there. NULL on an error. */
struct record *record_open(const char *folder, struct catalogue *catalogue, struct error *error);

/* Replaces the trace by what has been recorded since the last call. */
bool record_take(struct record *record, int64_t input, struct trace *trace, struct error *error);

void record_close(struct record *record);

#endif
