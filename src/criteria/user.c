/* The user's own labels: a predicate, or each value of an expression. */
#include "criteria/aims.h"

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

static void label_values(struct aims *aims)
{
    struct arena *arena = aims->arena;
    wide low = 0, high = 0;
    if (read_bound(arena, aims->node->arguments[1], &low) &&
        read_bound(arena, aims->node->arguments[2], &high) && high - low < MOST_VALUES)
        for (wide value = low; value <= high; value++)
            aims_add(aims,
                     value < 0 ? string_format(arena, "%" PRId64, (int64_t)value)
                               : string_format(arena, "%" PRIu64, (uint64_t)value),
                     predicate_equals(arena, aims_operand(aims, 0), value));
    if (!aims->is_counted)
        finder_refuse(aims->finder, aims->node, SKIP_RANGE);
}

void criterion_user(struct finder *finder, const struct node *node)
{
    struct aims aims;
    if (node->kind != NODE_USER_LABEL)
        return;
    if (!node->arguments[1])
        label_predicate(finder, node);
    else if (aims_start(finder, node, CAPTURE_ARGUMENT, &aims))
        label_values(&aims);
}
