/* Labels with what a corpus did to them, as reports and the coverage file see them. */
#ifndef FINECOV_COVERAGE_COVERAGE_H
#define FINECOV_COVERAGE_COVERAGE_H

#include "base/list.h"

#include <stdint.h>

enum status {
    STATUS_UNKNOWN,
    STATUS_UNREACHED,
    STATUS_UNCOVERED,
    STATUS_COVERED,
    STATUS_INFEASIBLE,
    STATUS_COUNT
};

struct site_row {
    int64_t number; /* counting from 1 */
    const char *file, *function, *expression;
    int64_t line;
    int64_t reaching_inputs, runs;
};

struct label_row {
    const char *id, *criterion, *variant, *predicate;
    const char *reason; /* why it is infeasible, or NULL */
    struct site_row *site;
    bool always_holds;
    int64_t covering_inputs;
    int64_t first_input; /* the first that covered it, counting from 1; else 0 */
};

enum input_outcome { INPUT_EXITED, INPUT_CRASHED, INPUT_TIMED_OUT, INPUT_OUTCOME_COUNT };

struct input_row {
    const char *path;
    enum input_outcome outcome;
};

struct coverage {
    const char *program;           /* NULL if nothing has been run */
    LIST(struct site_row *) sites; /* by number */
    LIST(struct label_row) labels;
    LIST(struct input_row) inputs;
};

/* Gives the site its number. */
struct site_row *coverage_add_site(struct arena *arena, struct coverage *coverage, struct site_row site);

/* A label that was called infeasible and is covered all the same counts as covered. */
enum status coverage_status(const struct coverage *coverage, const struct label_row *label);
size_t coverage_count_outcome(const struct coverage *coverage, enum input_outcome outcome);

/* By file and line; labels of one line keep their order. */
void coverage_sort(struct arena *arena, struct coverage *coverage);

const char *status_name(enum status status);
const char *input_outcome_name(enum input_outcome outcome);

#endif
