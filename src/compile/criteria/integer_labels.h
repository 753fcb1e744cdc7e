/* Labels on integers, for criteria whose node is a candidate only if its types and constants allow one. */
#ifndef FINECOV_COMPILE_CRITERIA_INTEGER_LABELS_H
#define FINECOV_COMPILE_CRITERIA_INTEGER_LABELS_H

#include "compile/criteria/finder.h"

struct integer_labels {
    struct finder *finder;
    struct arena *arena;
    const struct node *node;
    enum capture capture;
    bool is_counted;
    const struct site *site;
};

/* False, and counted, if what would be captured is not a standard integer of at most 64 bits. */
bool integer_labels_start(struct finder *finder, const struct node *node, enum capture capture,
                          struct integer_labels *labels);

const struct predicate *integer_labels_operand(const struct integer_labels *labels, uint32_t index);

/* Does nothing if the predicate is the constant false. */
void integer_labels_add(struct integer_labels *labels, const char *variant,
                        const struct predicate *predicate);

#endif
