/* Which lines and functions ran, by file. */
#ifndef FINECOV_COVERAGE_ADVICE_LINES_H
#define FINECOV_COVERAGE_ADVICE_LINES_H

#include "coverage/advice/graph.h"

struct line_row {
    int64_t line, inputs;
};

struct tally_of_lines {
    size_t lines, reached_lines, functions, entered_functions;
};

struct function_lines {
    const char *name;
    int64_t line, inputs;
    size_t lines, reached_lines;
};

struct file_lines {
    const char *name;
    LIST(struct line_row) lines; /* in order */
    LIST(struct function_lines) functions;
    const struct label_row *labels;
    size_t label_count;
    struct tally_of_lines tally;
};

struct program_lines {
    LIST(struct file_lines *) files; /* by name */
    struct tally_of_lines tally;
};

/* A line counts if a statement, a function or a labelled site starts on it. Where the outline of a function
 * is not known, only its labels tell. The labels must be sorted. */
struct program_lines lines_count(struct arena *arena, const struct coverage *coverage,
                                 const struct graph *graph);

#endif
