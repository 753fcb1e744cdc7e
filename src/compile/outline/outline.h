/* The outline of a file: its functions, cut into blocks of statements that run together, and the ways from
 * block to block. A measuring build counts the blocks, so that a report knows which lines ran, and what lies
 * behind each decision.
 *
 * Each function is described as
 *
 *     {"id", "name", "file", "line", "symbol": the name, and the file too if it is static,
 *      "counters": how many of its blocks are counted, "labels": how many it has,
 *      "skipped": {reason: candidates}, "unlabelled": the reason, if it is left as it is,
 *      "body": {"blocks": [...], "decisions": [...]} as a string, which only reports take apart}
 *
 * and a global variable that names others as {"id", "symbol", "body"}. The first block is the entry. A
 * block has those of these members that are not empty:
 *
 *     lines       where its statements start: a number, or [file, number] outside the function's file
 *     calls       symbols of the functions that it calls
 *     mentions    symbols of other functions and of global variables that it names
 *     sets        [state, line, "=" or "|=", the constant if it is one] for each store to a state
 *     next        the blocks that follow: a number, or [number, decision, the outcome that leads there]
 *     returns     true if it ends the function
 *     result      the constant that it returns
 *     result_test the decision that it returns; a call counts as one
 *     uncounted   true if it has no counter
 *
 * A state is a member, as "structure.member", or the symbol of a global variable. Each case of a switch is a
 * decision of its own. A decision is {"line", "file" if another, "text", "labels": [id of false, id of true],
 * "conditions"}, where an id may be null. A condition has "text", "labels", and where they apply:
 *
 *     negated     true if the decision wants it false in order to be true
 *     operator    of its comparison; "!=" if it is a value that is tested
 *     operator_at where in the text that is, counting bytes from 0
 *     constant    with which the other side, its subject, is compared. Numbers are signed 64-bit ones
 *     mask        the bits that are picked from the subject
 *     state       that the subject reads
 *     parameter   true if the subject is a parameter
 *     callee      symbol of the function whose result it tests */
#ifndef FINECOV_COMPILE_OUTLINE_OUTLINE_H
#define FINECOV_COMPILE_OUTLINE_OUTLINE_H

#include "compile/criteria/tally.h"
#include "compile/select/patterns.h"
#include "label/identity.h"
#include "label/label.h"

/* A statement before which a block is counted. For a function's body, at its start. */
struct counter {
    const struct function *function;
    const struct node *node;
};

struct outline {
    LIST(struct counter) counters; /* in the order of a walk that visits a node before its children */
    const char **file_names;       /* for each file of the source that has a counted line; else NULL */
    const char *json;              /* an object with the members "functions", "criteria" and "allow" */
    bool has_definitions;          /* "functions" is not empty */
};

struct outline_input {
    const struct source *source;
    struct identity *identity;
    function_list functions;
    global_list globals;
    site_list sites;
    const struct criterion_tally *function_tallies; /* for each function, over all criteria */
    const bool *is_excluded;                        /* for each token, or NULL */
    criteria_set criteria;
    const struct patterns *allow;
};

struct outline outline_make(struct arena *arena, const struct outline_input *input);

#endif
