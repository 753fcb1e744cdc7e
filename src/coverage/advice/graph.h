/* The blocks of the whole program, with the ways and the calls between them, and which of them ran. It is
 * read from the outlines in a coverage: compile/outline/outline.h says what each part means. */
#ifndef FINECOV_COVERAGE_ADVICE_GRAPH_H
#define FINECOV_COVERAGE_ADVICE_GRAPH_H

#include "base/map.h"
#include "coverage/store/coverage.h"

struct graph_line {
    const char *file;
    int64_t line;
};

/* The definitions of one name. There may be none, and a test suite may have many. */
struct graph_symbol {
    const char *name;
    LIST(struct graph_function *) definitions;
};

typedef LIST(const struct graph_symbol *) symbol_list;

struct graph_condition {
    const char *text, *comparison, *state; /* the last two may be NULL */
    const struct label_row *labels[2];     /* of false and of true; either may be NULL */
    const struct graph_symbol *callee;
    bool is_negated, is_parameter, has_constant;
    int64_t constant, mask; /* the mask is 0 if there is none */
    size_t comparison_at;   /* in the text, or 0 */
};

struct graph_decision {
    const struct graph_function *function;
    struct graph_line place;
    const char *text;
    const struct label_row *labels[2];
    LIST(struct graph_condition) conditions;
};

/* A decision with one of its outcomes. */
struct graph_choice {
    const struct graph_decision *decision; /* NULL for a way that is always taken */
    bool outcome;
};

struct graph_way {
    uint32_t to;
    struct graph_choice choice;
};

struct graph_block {
    struct graph_function *function;
    LIST(struct graph_line) lines;
    LIST(struct graph_way) ways;
    symbol_list calls, mentions;
    const struct graph_decision *result_test; /* that it returns, or NULL */
    int64_t result, inputs;
    bool returns, has_result, is_counted;
    bool is_reached; /* inferred, if it is not counted */
};

struct graph_function {
    const struct function_row *row;
    uint32_t first_block, end_block;
    bool has_returned;
};

struct graph_store {
    uint32_t block;
    int64_t line, value;
    bool is_known, adds_bits;
};

typedef LIST(struct graph_store) store_list;

struct graph {
    struct graph_function *functions; /* as many as the coverage has */
    size_t function_count;
    LIST(struct graph_block) blocks;
    struct map stores; /* from a state to its store_list */
};

struct graph graph_read(struct arena *arena, const struct coverage *coverage);

bool graph_is_entered(const struct graph *graph, const struct graph_function *function);

/* A definition of the symbol that was entered, or NULL. */
const struct graph_function *graph_entered(const struct graph *graph, const struct graph_symbol *symbol);

/* A function that the block calls, which was entered and never returned; or NULL. */
const struct graph_function *graph_stopping_call(const struct graph *graph, const struct graph_block *block);

/* The label that is true just when the choice is made, or NULL. */
const struct label_row *graph_label_of(struct graph_choice choice);

/* Whether a fuzzer or the C library calls it. */
bool graph_is_entry(const struct function_row *row);

#endif
