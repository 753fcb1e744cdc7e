#include "criteria/aims.h"

bool aims_start(struct finder *finder, const struct node *node, enum capture capture, struct aims *aims)
{
    *aims = (struct aims){.finder = finder, .arena = finder_arena(finder), .node = node, .capture = capture};
    for (uint32_t i = 0; i < (capture == CAPTURE_OPERANDS ? node->child_count : 1); i++) {
        struct type type = site_operand_type(node, capture, i);
        if (!type_is_integer(type) || type.bits > 64) {
            finder_refuse(finder, node, SKIP_TYPE);
            return false;
        }
    }
    return true;
}

const struct predicate *aims_operand(const struct aims *aims, uint32_t index)
{
    return site_operand(aims->arena, &(struct site){.node = aims->node, .capture = aims->capture}, index);
}

void aims_add(struct aims *aims, const char *variant, const struct predicate *predicate)
{
    if (predicate_is(predicate, false))
        return;
    if (!aims->is_counted)
        aims->site = finder_candidate(aims->finder, aims->node, aims->capture);
    aims->is_counted = true;
    if (aims->site)
        finder_label(aims->finder, variant, predicate);
}
