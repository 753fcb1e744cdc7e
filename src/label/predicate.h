/* A label's predicate: a typed expression over what its site captures.
 *
 * Integer arithmetic wraps, and comparisons of floating values raise no flag. A division that would
 * trap, or a shift out of range, gives any value: whoever builds one joins it with || to a test of that.
 * Predicates never change, and may share parts. */
#ifndef FINECOV_LABEL_PREDICATE_H
#define FINECOV_LABEL_PREDICATE_H

#include "label/syntax/tree.h"

/* What is known of a condition. The numbers are those that the rewritten program stores. */
enum state { STATE_FALSE, STATE_TRUE, STATE_NOT_EVALUATED };

enum predicate_kind {
    PREDICATE_CONSTANT,
    PREDICATE_OPERAND, /* the captured value number `index` */
    PREDICATE_STATE,   /* whether condition number `index` is in `state`; or is not, if the operation is != */
    PREDICATE_OPERATION,  /* `right` is NULL for a negation */
    PREDICATE_CONVERSION, /* of `left` to `type`, which is wider, or narrower and maybe a bit-field's */
    PREDICATE_MEMORY /* the access to `node`, or through it, has the memory_fault `index`. It has no type */
};

enum memory_fault { MEMORY_PAST_THE_END, MEMORY_BEFORE_THE_START, MEMORY_FREED, MEMORY_FAULT_COUNT };

/* That the result of an operation, computed without wrapping, lies above or below a bound. */
struct excess {
    enum operation operation;
    const struct predicate *left, *right;
    bool is_above;
    wide bound;
};

struct predicate {
    enum predicate_kind kind;
    enum operation operation;
    struct type type;
    uint32_t index;
    enum state state;
    const struct predicate *left, *right;
    uint64_t value; /* of a constant, extended by its sign */
    bool is_bound;  /* a constant that a fuzzer should see as it is, though a compiler would move it by one */
    const struct node *node; /* if set, people read this code instead: as it is, or negated for STATE_FALSE */
    const struct excess *excess; /* if set, what the predicate stands for. Its distance is taken from that */
};

const struct predicate *predicate_truth(bool value);
const struct predicate *predicate_constant(struct arena *arena, struct type type, int64_t value);

/* The least value of a signed type. */
const struct predicate *predicate_minimum(struct arena *arena, struct type type);

/* These compare an integer of at most 64 bits with any number, and are constant if its type decides. */
const struct predicate *predicate_equals(struct arena *arena, const struct predicate *value, wide number);
const struct predicate *predicate_at_least(struct arena *arena, const struct predicate *value, wide bound);
const struct predicate *predicate_at_most(struct arena *arena, const struct predicate *value, wide bound);

/* Of a constant of at most 64 bits. */
wide predicate_value(const struct predicate *constant);

/* The value of `node`, converted to `type`. It is a constant if the node's value is known. */
const struct predicate *predicate_operand(struct arena *arena, uint32_t index, const struct node *node,
                                          struct type type);

/* Both sides have one type, except in a shift. Comparisons of constants, && and || are folded. */
const struct predicate *predicate_binary(struct arena *arena, const struct predicate *left,
                                         enum operation operation, const struct predicate *right);
const struct predicate *predicate_negation(struct arena *arena, const struct predicate *operand);
const struct predicate *predicate_conversion(struct arena *arena, const struct predicate *operand,
                                             struct type type);

const struct predicate *predicate_memory(struct arena *arena, const struct node *node,
                                         enum memory_fault fault);
const char *memory_fault_name(enum memory_fault fault);

/* A copy that knows what it stands for. */
const struct predicate *predicate_of_excess(struct arena *arena, const struct predicate *predicate,
                                            struct excess excess);

/* Whether the predicate is the constant true, or the constant false. */
bool predicate_is(const struct predicate *predicate, bool value);

/* The value of a predicate that is made of states, && and ||. */
bool predicate_holds(const struct predicate *predicate, const enum state *states);

#endif
