/* Labels with what a corpus did to them, as reports and the coverage file see them. */
#ifndef FINECOV_COVERAGE_STORE_COVERAGE_H
#define FINECOV_COVERAGE_STORE_COVERAGE_H

#include "base/list.h"
#include "coverage/store/closest.h"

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
    int64_t last_input; /* not stored: a site in a header is in many units, but an input counts once */
};

struct label_row {
    const char *id, *criterion, *variant, *predicate;
    const char *reason; /* why it is infeasible, or NULL */
    struct site_row *site;
    bool always_holds;
    int64_t covering_inputs;
    int64_t first_input;         /* the earliest found that covers it, counting from 1; else 0 */
    int64_t last_input;          /* not stored */
    struct closest_row *closest; /* NULL if it is covered, or has no distance */
};

/* A function, or a global variable that names others. compile/outline/outline.h says what the fields mean. */
struct function_row {
    const char *id, *symbol;
    const char *name; /* NULL for a variable */
    const char *file, *skipped, *unlabelled, *body;
    int64_t line, labels;
    size_t first_counter, counter_count;
};

/* Of one block. */
struct counter_row {
    int64_t inputs;
    int64_t last_input; /* not stored */
};

/* A file that was compiled unchanged. */
struct unlabelled_row {
    const char *file, *reason;
};

/* A line of FINECOV_ALLOW. */
struct allow_row {
    const char *pattern;
    bool has_matched;
};

enum input_outcome { INPUT_EXITED, INPUT_CRASHED, INPUT_TIMED_OUT, INPUT_OUTCOME_COUNT };

/* It sorts after every time. */
#define FOUND_UNKNOWN INT64_MAX

struct input_row {
    const char *path;
    enum input_outcome outcome;
    uint64_t digest;   /* of its bytes */
    int64_t size;      /* -1 until it has run */
    const char *bytes; /* kept if it is the first to load a unit, so that a later run can check the build */
    int64_t found_ms;  /* since fuzzing began */
};

/* One compilation of a C file. */
struct unit_row {
    const char *name;    /* that of its record, which changes with its text and its labels */
    int64_t first_input; /* that loaded it */
};

struct source_row {
    const char *file, *path; /* as labels name it, and absolute */
    uint64_t digest;
    const char *text; /* as it was compiled; NULL if it had changed or gone by the time of measuring */
};

struct coverage {
    const char *program; /* NULL if nothing has been run */
    uint64_t build;      /* a hash of the program's file and its arguments; 0 for a test suite */
    int64_t timeout_ms;
    int64_t epoch_ms;              /* the time of the oldest file among the first inputs, since 1970 */
    LIST(struct site_row *) sites; /* by number */
    LIST(struct label_row) labels;
    LIST(struct input_row) inputs;
    LIST(struct unit_row) units;
    LIST(struct source_row) sources;
    LIST(struct function_row) functions;
    LIST(struct counter_row) counters;
    LIST(struct unlabelled_row) unlabelled;
    LIST(struct allow_row) allowed;
    string_list criteria;
};

struct site_runs {
    struct site_row *site;
    uint64_t runs;
};

/* What one run did. */
struct trace {
    LIST(struct site_runs) sites;
    LIST(uint32_t) labels; /* indexes of those that it covered */
    LIST(uint32_t) counters;
    LIST(struct approach) approaches;
};

/* Gives the site its number. */
struct site_row *coverage_add_site(struct arena *arena, struct coverage *coverage, struct site_row site);

/* Counts the trace for an input. Several traces of one input must come one after the other. */
void coverage_credit(struct arena *arena, struct coverage *coverage, const struct trace *trace,
                     int64_t input);

/* A label that was called infeasible and is covered all the same counts as covered. */
enum status coverage_status(const struct coverage *coverage, const struct label_row *label);
size_t coverage_count_outcome(const struct coverage *coverage, enum input_outcome outcome);

/* NULL if no input covers the label. */
const struct input_row *coverage_first_input(const struct coverage *coverage, const struct label_row *label);

/* Of the input that came closest. */
const char *coverage_closest_path(const struct coverage *coverage, const struct closest_row *closest);

/* Whether a search build was measured. */
bool coverage_has_distances(const struct coverage *coverage);

/* NULL if the file is not known. */
const struct source_row *coverage_source(const struct coverage *coverage, const char *file);

/* By file and line; labels of one line keep their order. */
void coverage_sort(struct arena *arena, struct coverage *coverage);

const char *status_name(enum status status);
const char *input_outcome_name(enum input_outcome outcome);

#endif
