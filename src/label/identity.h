/* Label ids. An id is a hash of the file's path below the root, the function, the site's tokens, the
 * criterion, the site's rank among equal ones, and the variant. Users store ids, so how they are made never
 * changes. */
#ifndef FINECOV_LABEL_IDENTITY_H
#define FINECOV_LABEL_IDENTITY_H

#include "label/syntax/original.h"
#include "label/syntax/tree.h"

struct identity;

/* `root` is FINECOV_ROOT, or NULL for the default. */
struct identity *identity_new(struct arena *arena, struct originals *originals, const char *root);

/* The name by which labels know the file. */
const char *identity_path(struct identity *identity, uint32_t file);

/* Call before asking for the function's sites. */
void identity_enter(struct identity *identity, const struct function *function);

/* Call once for every candidate of a criterion, labelled or not, in source order. */
uint64_t identity_of_candidate(struct identity *identity, struct span span, const char *criterion);

uint64_t identity_of_label(uint64_t candidate, const char *variant);

#endif
