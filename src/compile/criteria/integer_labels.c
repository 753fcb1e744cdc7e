#include "compile/criteria/integer_labels.h"

bool integer_labels_start(struct finder *finder, const struct node *node, enum capture capture,
                          struct integer_labels *labels)
{
    *labels = (struct integer_labels){
        .finder = finder, .arena = finder_arena(finder), .node = node, .capture = capture};
    for (uint32_t i = 0; i < (capture == CAPTURE_OPERANDS ? node->child_count : 1); i++) {
        struct type type = site_operand_type(node, capture, i);
        if (!type_is_integer(type) || type.bits > 64) {
            finder_refuse(finder, node, SKIP_TYPE);
            return false;
        }
    }
    return true;
}

const struct predicate *integer_labels_operand(const struct integer_labels *labels, uint32_t index)
{
    return site_operand(labels->arena, &(struct site){.node = labels->node, .capture = labels->capture},
                        index);
}

void integer_labels_add(struct integer_labels *labels, const char *variant, const struct predicate *predicate)
{
    if (predicate_is(predicate, false))
        return;
    if (!labels->is_counted)
        labels->site = finder_candidate(labels->finder, labels->node, labels->capture);
    labels->is_counted = true;
    if (labels->site)
        finder_label(labels->finder, variant, predicate);
}
