/* Dominators of random graphs, against their definition. */
#include "coverage/advice/dominators.h"
#include "unit.h"

#include <stdlib.h>

enum { NODES = 12, GRAPHS = 300 };

static void visit(const node_list *successors, uint32_t node, uint32_t removed, bool *is_seen)
{
    if (node == removed || is_seen[node])
        return;
    is_seen[node] = true;
    LIST_EACH (next, successors[node])
        visit(successors, *next, removed, is_seen);
}

static bool is_at_or_above(struct dominators dominators, uint32_t upper, uint32_t node)
{
    while (node != upper && node != 0)
        node = dominators.parents[node];
    return node == upper;
}

static void a_dominator_is_on_every_path(void **state)
{
    unsigned seed = 1;
    for (int graph = 0; graph < GRAPHS; graph++) {
        node_list successors[NODES] = {0};
        for (int edge = 0; edge < NODES + graph % NODES; edge++) {
            uint32_t from = (uint32_t)rand_r(&seed) % NODES, to = (uint32_t)rand_r(&seed) % NODES;
            LIST_PUSH(*state, successors[from], to);
        }
        struct dominators dominators = dominators_find(*state, successors, NODES);
        bool is_reached[NODES] = {0};
        visit(successors, 0, DOMINATOR_NONE, is_reached);
        for (uint32_t removed = 1; removed < NODES; removed++) {
            bool is_still_reached[NODES] = {0};
            visit(successors, 0, removed, is_still_reached);
            assert_int_equal(is_reached[removed], dominators.parents[removed] != DOMINATOR_NONE);
            for (uint32_t node = 1; node < NODES; node++)
                if (is_reached[node])
                    assert_int_equal(!is_still_reached[node], is_at_or_above(dominators, removed, node));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_dominator_is_on_every_path)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
