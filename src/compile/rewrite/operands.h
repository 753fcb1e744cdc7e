/* The values that a search build keeps when a label comes closest to being true.
 *
 * A description of them is a letter for each value, and then the text of each on a line of its own:
 *
 *     i u p    a signed or unsigned integer, or a pointer       f d    a float or a double, by its rank
 *     b        the bytes that memcmp or its kin compared        t      the state of a condition
 *     r w      an access that reads or writes; it has no text
 *
 * A capital marks a value that cannot depend on the input, or an access that its types keep within bounds. */
#ifndef FINECOV_COMPILE_REWRITE_OPERANDS_H
#define FINECOV_COMPILE_REWRITE_OPERANDS_H

#include "label/label.h"

enum { OPERANDS_MOST_STATES = 32 };

/* Whether a value of the type is kept as a number. */
bool operands_can_keep(struct type type);

/* C for the word that keeps the value. As signed numbers, words have the order of their values. */
const char *operands_word(struct arena *arena, const char *value, struct type type);

/* Whether the access of this memory label writes. */
bool operands_is_written(const struct site *site, const struct label *label);

/* "-" if the label keeps none. */
const char *operands_describe(struct arena *arena, const struct source *source, const struct dialect *dialect,
                              const struct site *site, const struct label *label);

#endif
