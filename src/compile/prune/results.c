#include "compile/prune/results.h"

#include "compile/prune/flow.h"

#include <string.h>

/* False if a value that is returned may be undefined. `result` is not bounded until the first one. */
static bool add_returns(struct flow_result *flow, const struct node *node, struct result *result)
{
    if (node->kind == NODE_RETURN && flow->observations[node->number].is_reached) {
        const struct term *value =
            node->child_count == 1 ? flow->observations[node->children[0]->number].converted : NULL;
        if (!value || value->is_tainted)
            return false;
        struct bounds bounds = facts_bounds(&flow->facts, flow->observations[node->number].guards, value);
        *result = (struct result){true, result->is_foreign || value->is_foreign, value->sort,
                                  result->is_bounded ? bounds_hull(result->bounds, bounds) : bounds};
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        if (!add_returns(flow, node->children[i], result))
            return false;
    return true;
}

struct map results_find(struct arena *arena, const struct source *source, function_list functions)
{
    struct map results = {.arena = arena};
    LIST_EACH (function, functions) {
        if (!function->is_private || !type_is_integer(function->result) || !flow_can_run(function))
            continue;
        struct flow_result flow = flow_run(source, function, &results);
        struct result result = {0};
        if (!flow.runs_off_end && add_returns(&flow, function->body, &result))
            *(struct result *)map_slot(&results, function->name, strlen(function->name), sizeof result) =
                result;
        arena_free(flow.facts.terms.arena);
    }
    return results;
}
