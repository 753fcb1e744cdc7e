/* The sources in a coverage, line by line. */
#ifndef FINECOV_COVERAGE_ADVICE_SOURCE_LINES_H
#define FINECOV_COVERAGE_ADVICE_SOURCE_LINES_H

#include "coverage/advice/graph.h"

/* Only `coverage` and the map's arena need to be set. */
struct source_lines {
    const struct coverage *coverage;
    struct map files;
};

/* Without their ends. There are none if the text is not known. */
string_list source_lines_of(struct source_lines *sources, const char *file);

/* Without its indentation, and cut short if it is long. "" if it is not known. */
const char *source_lines_quote(struct source_lines *sources, struct graph_line place);

#endif
