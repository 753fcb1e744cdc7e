/* The user's own labels: a predicate, or each value of an expression. */
#include "compile/criteria/integer_labels.h"

#include <inttypes.h>

enum { MOST_VALUES = 1024 };

static void label_predicate(struct finder *finder, const struct node *node)
{
    const struct site *site = finder_candidate(finder, node, CAPTURE_ARGUMENT);
    const struct node *argument = node->arguments[0];
    if (site)
        finder_label(finder, "true",
                     argument->kind == NODE_CONSTANT && argument->has_truth
                         ? predicate_truth(argument->is_true)
                         : site_operand(finder_arena(finder), site, 0));
}

static bool read_bound(struct arena *arena, const struct node *node, wide *bound)
{
    if (node->kind != NODE_CONSTANT || !node->has_value)
        return false;
    *bound = predicate_value(predicate_constant(arena, node->converted, (int64_t)node->value));
    return true;
}

static void label_values(struct integer_labels *labels)
{
    struct arena *arena = labels->arena;
    wide low = 0, high = 0;
    if (read_bound(arena, labels->node->arguments[1], &low) &&
        read_bound(arena, labels->node->arguments[2], &high) && high - low < MOST_VALUES)
        for (wide value = low; value <= high; value++)
            integer_labels_add(labels,
                               value < 0 ? string_format(arena, "%" PRId64, (int64_t)value)
                                         : string_format(arena, "%" PRIu64, (uint64_t)value),
                               predicate_equals(arena, integer_labels_operand(labels, 0), value));
    if (!labels->is_counted)
        finder_refuse(labels->finder, labels->node, SKIP_RANGE);
}

void criterion_user(struct finder *finder, const struct node *node)
{
    struct integer_labels labels;
    if (node->kind != NODE_USER_LABEL)
        return;
    if (!node->arguments[1])
        label_predicate(finder, node);
    else if (integer_labels_start(finder, node, CAPTURE_ARGUMENT, &labels))
        label_values(&labels);
}
