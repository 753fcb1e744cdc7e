/* Predicates and expressions as people read them: in the user's C, on one line. */
#ifndef FINECOV_LABEL_DESCRIBE_H
#define FINECOV_LABEL_DESCRIBE_H

#include "label/predicate.h"

/* A long expression is cut short with "...". */
const char *describe_span(struct arena *arena, const struct source *source, struct span span);
const char *describe_predicate(struct arena *arena, const struct source *source,
                               const struct predicate *predicate);

#endif
