/* What a function does with an integer: whether it is a size or an index, feeds one, or is narrowed. */
#ifndef FINECOV_COMPILE_CRITERIA_USES_H
#define FINECOV_COMPILE_CRITERIA_USES_H

#include "label/syntax/tree.h"

/* The caller sets the first three. */
struct uses {
    struct arena *arena;
    const struct source *source;
    const struct function *function;
    bool *is_size; /* for each local, once it is asked for */
};

/* Whether the node computes an integer that is neither constant nor a truth. The rest are for such nodes. */
bool uses_is_integer(const struct node *node);

/* Whether it is a length that is given to an allocator or to memcpy and its kin, or the size of an array. */
bool uses_is_length(const struct uses *uses, const struct node *node);

/* If it is the index of an array of known size, how many elements that has. Else 0. */
uint32_t uses_array_size(const struct node *node);

/* Whether a length or an index is computed from it by casts, + - * << and ?:, and it is none of those itself.
 */
bool uses_is_source(const struct uses *uses, const struct node *node);

/* Whether its value goes into a length by those operators, or through locals. */
bool uses_feeds_length(struct uses *uses, const struct node *node);

/* Whether it is converted to a narrower integer type or bit-field. */
bool uses_is_narrowed(const struct node *node, struct type *narrower);

#endif
