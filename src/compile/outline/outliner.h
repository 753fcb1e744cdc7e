/* The state of outlining one function, shared by the files of this folder. */
#ifndef FINECOV_COMPILE_OUTLINE_OUTLINER_H
#define FINECOV_COMPILE_OUTLINE_OUTLINER_H

#include "base/json.h"
#include "compile/outline/outline.h"

enum { NO_DECISION = -1 };

struct outliner {
    struct arena *arena, *scratch;
    const struct outline_input *input;
    struct outline *outline;
    struct map globals; /* from names to struct known_global */

    const struct function *function;
    uint32_t file;
    const struct site **site_at;     /* for each node, its decision or its captured value */
    const struct node **last_values; /* for each local, what was last assigned to it in the text so far */
    json_t *blocks, *decisions;
};

struct known_global {
    const char *symbol;
    bool is_function;
};

/* outline.c */

/* Appends to the array of this name, which is made if need be. Takes the value's reference. */
void outliner_append(json_t *object, const char *key, json_t *value);

/* The name of the token's file. The file's text goes into the coverage file. */
const char *outliner_file(struct outliner *outliner, uint32_t token);

/* What the word at this token names, or NULL. */
const struct known_global *outliner_global(const struct outliner *outliner, uint32_t token);

/* Adds the `calls` and `mentions` of the span to the block. */
void outliner_add_names(const struct outliner *outliner, struct span span, json_t *block);

/* blocks.c: fills `blocks`, and adds the function's counters. */
void outliner_walk(struct outliner *outliner);

/* decisions.c */

/* These two return the number of a new decision. The first takes a decision, or a part of one. */
int outliner_add_test(struct outliner *outliner, const struct node *test);

/* `label` is the case or the default, or else the switch itself, for when no case applies. */
int outliner_add_case(struct outliner *outliner, const struct node *test, const struct node *label);

/* Notes what the block returns. */
void outliner_add_result(struct outliner *outliner, const struct node *value, json_t *block);

/* Notes an assignment, a ++, a -- or a declarator, which is in the block. */
void outliner_add_store(struct outliner *outliner, const struct node *store, json_t *block);

#endif
