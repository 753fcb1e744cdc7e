/* An operand often stands in the input as it is. Then the value that the label needs can be put straight in
 * its place. */
#ifndef FINECOV_RUNTIME_REPLACE_H
#define FINECOV_RUNTIME_REPLACE_H

#include "shared.h"

struct replacement {
    uint8_t from[8], to[8];
    uint8_t size;
};

/* For each operand, direction, width and order of bytes. The widest come first. */
struct replacements {
    unsigned count;
    struct replacement items[2 * 2 * 4 * 2];
};

/* The changes of one operand by the distance that may make the label true. */
void replace_list(struct visit visit, struct replacements *list);

/* The first place from `start` on, or else before it, where shared->candidate has the bytes to replace.
 * SIZE_MAX if there is none. */
size_t replace_find(const struct replacement *replacement, size_t start, size_t size);

#endif
