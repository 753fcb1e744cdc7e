/* The iterative method of Cooper, Harvey and Kennedy. */
#include "coverage/advice/dominators.h"

/* Without recursion, since paths through a large program are long. */
static node_list postorder(struct arena *arena, const node_list *successors, size_t count)
{
    node_list order = {0}, path = {0};
    size_t *visited_successors = ARENA_ARRAY(arena, size_t, count);
    bool *is_seen = ARENA_ARRAY(arena, bool, count);
    LIST_PUSH(arena, path, 0);
    is_seen[0] = true;
    while (path.count > 0) {
        uint32_t node = path.items[path.count - 1];
        if (visited_successors[node] == successors[node].count) {
            LIST_PUSH(arena, order, node);
            path.count--;
            continue;
        }
        uint32_t next = successors[node].items[visited_successors[node]++];
        if (!is_seen[next])
            LIST_PUSH(arena, path, next);
        is_seen[next] = true;
    }
    return order;
}

static uint32_t common_dominator(const uint32_t *parents, const size_t *ranks, uint32_t one, uint32_t other)
{
    while (one != other) {
        uint32_t *lower = ranks[one] < ranks[other] ? &one : &other;
        *lower = parents[*lower];
    }
    return one;
}

struct dominators dominators_find(struct arena *arena, const node_list *successors, size_t count)
{
    struct dominators result = {ARENA_ARRAY(arena, uint32_t, count), postorder(arena, successors, count)};
    uint32_t *parents = result.parents;
    size_t *ranks = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 1; i < count; i++)
        parents[i] = DOMINATOR_NONE;
    for (size_t i = 0; i < result.order.count; i++)
        ranks[result.order.items[i]] = i;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = result.order.count; i-- > 0;) {
            uint32_t node = result.order.items[i];
            LIST_EACH (next, successors[node]) {
                uint32_t parent = parents[*next] == DOMINATOR_NONE
                                      ? node
                                      : common_dominator(parents, ranks, parents[*next], node);
                has_changed |= parent != parents[*next];
                parents[*next] = parent;
            }
        }
    }
    return result;
}
