/* Labels on integers, for criteria whose node is a candidate only if its types and constants allow one. */
#ifndef FINECOV_CRITERIA_AIMS_H
#define FINECOV_CRITERIA_AIMS_H

#include "criteria/finder.h"

struct aims {
    struct finder *finder;
    struct arena *arena;
    const struct node *node;
    enum capture capture;
    bool is_counted;
    const struct site *site;
};

/* False, and counted, if what would be captured is not a standard integer of at most 64 bits. */
bool aims_start(struct finder *finder, const struct node *node, enum capture capture, struct aims *aims);

const struct predicate *aims_operand(const struct aims *aims, uint32_t index);

/* Does nothing if the predicate is the constant false. */
void aims_add(struct aims *aims, const char *variant, const struct predicate *predicate);

#endif
