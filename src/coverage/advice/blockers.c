/* All the code that ran is one node, the root. The other nodes are the blocks that did not run, the returns
 * of functions that never returned, and the blockers, which lead from the root to blocks. What a blocker
 * dominates can be reached only through it. */
#include "coverage/advice/blockers.h"

#include "coverage/advice/dominators.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ROOT };

/* Of blockers that are moved behind one another. */
enum { LONGEST_CHAIN = 12 };

struct entrance {
    struct graph_choice choice;
    uint32_t blocker, to; /* nodes */
    size_t lines;
};

struct search {
    struct arena *arena, *scratch;
    const struct graph *graph;
    LIST(node_list) successors;
    LIST(struct entrance) entrances;
    struct map by_cause;             /* to the node of a blocker */
    uint32_t *blocker_before;        /* for each block, or 0 */
    size_t *lines, *function_counts; /* for each node: its own, and later with those that it dominates */
};

static uint32_t node_of_block(uint32_t block)
{
    return 1 + block;
}

static uint32_t node_of_return(const struct search *search, const struct graph_function *function)
{
    return (uint32_t)(1 + search->graph->blocks.count + (size_t)(function - search->graph->functions));
}

static void add_edge(struct search *search, uint32_t from, uint32_t to)
{
    LIST_PUSH(search->scratch, search->successors.items[from], to);
}

static void add_edges_to(struct search *search, uint32_t from, symbol_list symbols)
{
    LIST_EACH (symbol, symbols)
        for (size_t i = 0; i < (*symbol)->definitions.count && !graph_entered(search->graph, *symbol); i++)
            add_edge(search, from, node_of_block((*symbol)->definitions.items[i]->first_block));
}

/* The ways in which a function may give the result that a caller's test needs. */
struct giver {
    const struct graph_block *block; /* that returns it, and never ran */
    struct graph_choice choice;      /* or a decision that is returned, and never has that outcome */
};

static struct giver find_giver(const struct graph *graph, const struct culprit *culprit)
{
    const struct graph_condition *condition = culprit->condition;
    const struct graph_function *callee =
        condition->callee && condition->has_constant ? graph_entered(graph, condition->callee) : NULL;
    if (!callee)
        return (struct giver){0};
    bool is_last = true, outcome = culprit_accepts(culprit, 1),
         needs_truth = outcome != culprit_accepts(culprit, 0);
    for (uint32_t i = callee->end_block; i-- > callee->first_block;) {
        const struct graph_block *block = &graph->blocks.items[i];
        if (!block->returns)
            continue;
        if (!block->is_reached && (block->has_result ? culprit_accepts(culprit, block->result) : is_last))
            return (struct giver){.block = block};
        struct graph_choice choice = {block->result_test, outcome};
        const struct label_row *label = graph_label_of(choice);
        if (block->is_reached && needs_truth && choice.decision && (!label || label->covering_inputs == 0))
            return (struct giver){.choice = choice};
        is_last = false;
    }
    return (struct giver){0};
}

/* A caller that tests a result is rarely where the trouble is. Returns the block of a callee that would give
 * the result. Else `choice` may be replaced by a labelled one that is further in. */
static const struct graph_block *look_into_callees(const struct search *search, struct graph_choice *choice)
{
    enum { DEEPEST = 8 };
    struct giver giver = {.choice = *choice};
    for (int depth = 0; depth < DEEPEST && giver.choice.decision; depth++) {
        *choice = graph_label_of(giver.choice) ? giver.choice : *choice;
        culprit_list culprits = culprits_find(search->scratch, giver.choice);
        giver = culprits.count > 0 ? find_giver(search->graph, culprits.items) : (struct giver){0};
    }
    return giver.block;
}

/* Tests of one state for one value have one cause, wherever they are. */
static const char *cause_of(const struct search *search, struct graph_choice choice)
{
    culprit_list culprits = culprits_find(search->scratch, choice);
    const struct graph_condition *condition = culprits.count > 0 ? culprits.items[0].condition : NULL;
    if (!condition || !condition->state || !condition->has_constant || !culprit_comparison(culprits.items))
        return string_format(search->scratch, "%p %d", (const void *)choice.decision, choice.outcome);
    return string_format(search->scratch, "%s & %" PRId64 " %s %" PRId64, condition->state, condition->mask,
                         culprit_comparison(culprits.items), condition->constant);
}

static void add_blocked_way(struct search *search, struct graph_way way)
{
    const struct label_row *label = graph_label_of(way.choice);
    if (label && (label->reason || label->covering_inputs > 0)) {
        if (label->covering_inputs > 0)
            add_edge(search, ROOT, node_of_block(way.to));
        return;
    }
    const struct graph_block *giver = look_into_callees(search, &way.choice);
    if (giver) {
        add_edge(search, node_of_block((uint32_t)(giver - search->graph->blocks.items)),
                 node_of_block(way.to));
        return;
    }
    uint32_t *blocker = &search->blocker_before[way.to];
    if (*blocker == 0) {
        const char *cause = cause_of(search, way.choice);
        uint32_t *known = map_slot(&search->by_cause, cause, strlen(cause), sizeof *known);
        if (*known == 0) {
            *known = (uint32_t)search->successors.count;
            LIST_PUSH(search->scratch, search->successors, (node_list){0});
            add_edge(search, ROOT, *known);
        }
        *blocker = *known;
        add_edge(search, *blocker, node_of_block(way.to));
    }
    LIST_PUSH(search->scratch, search->entrances,
              (struct entrance){way.choice, *blocker, node_of_block(way.to), 0});
}

/* What follows a call that never returned lies behind whatever keeps it from returning. */
static void add_block(struct search *search, const struct graph_block *block)
{
    const struct graph *graph = search->graph;
    const struct graph_function *stop = block->is_reached ? graph_stopping_call(graph, block) : NULL;
    uint32_t from = stop                ? node_of_return(search, stop)
                    : block->is_reached ? ROOT
                                        : node_of_block((uint32_t)(block - graph->blocks.items));
    LIST_EACH (way, block->ways) {
        if (graph->blocks.items[way->to].is_reached)
            continue;
        if (from == ROOT && way->choice.decision)
            add_blocked_way(search, *way);
        else
            add_edge(search, from, node_of_block(way->to));
    }
    if (from == ROOT)
        return;
    if (block->returns && graph_is_entered(graph, block->function) && !block->function->has_returned)
        add_edge(search, from, node_of_return(search, block->function));
    add_edges_to(search, from, block->calls);
    if (!stop)
        add_edges_to(search, from, block->mentions);
}

/* A line counts once in its function, since a macro may put many blocks on one. The line of its name counts
 * too. */
static void count_own(struct search *search)
{
    const struct graph *graph = search->graph;
    search->lines = ARENA_ARRAY(search->scratch, size_t, search->successors.count);
    search->function_counts = ARENA_ARRAY(search->scratch, size_t, search->successors.count);
    for (const struct graph_function *function = graph->functions;
         function < graph->functions + graph->function_count; function++) {
        bool is_unentered = function->row->counter_count > 0 && !graph_is_entered(graph, function);
        int64_t last_line = is_unentered ? function->row->line : 0;
        search->lines[node_of_block(function->first_block)] = is_unentered;
        search->function_counts[node_of_block(function->first_block)] = is_unentered;
        for (uint32_t i = function->first_block; i < function->end_block; i++) {
            const struct graph_block *block = &graph->blocks.items[i];
            for (size_t j = 0; j < block->lines.count && !block->is_reached; j++) {
                search->lines[node_of_block(i)] += block->lines.items[j].line != last_line;
                last_line = block->lines.items[j].line;
            }
        }
    }
}

static struct dominators count_dominated(struct search *search)
{
    struct dominators dominators =
        dominators_find(search->scratch, search->successors.items, search->successors.count);
    count_own(search);
    LIST_EACH (node, dominators.order) {
        if (*node == ROOT)
            continue;
        search->lines[dominators.parents[*node]] += search->lines[*node];
        search->function_counts[dominators.parents[*node]] += search->function_counts[*node];
    }
    return dominators;
}

/* For each node, the blocker that dominates it and has no other above it; or ROOT. */
static uint32_t *find_tops(const struct search *search, struct dominators dominators)
{
    uint32_t *tops = ARENA_ARRAY(search->scratch, uint32_t, search->successors.count);
    uint32_t first_blocker = node_of_return(search, search->graph->functions + search->graph->function_count);
    for (size_t i = dominators.order.count; i-- > 0;) {
        uint32_t node = dominators.order.items[i], above = tops[dominators.parents[node]];
        tops[node] = above == ROOT && node >= first_blocker ? node : above;
    }
    return tops;
}

/* The one other blocker behind which the state gets the value that this one waits for, or ROOT. Zero needs no
 * store. */
static uint32_t find_cause(const struct search *search, const struct entrance *entrance,
                           struct dominators dominators, const uint32_t *tops)
{
    culprit_list culprits = culprits_find(search->scratch, entrance->choice);
    const struct culprit *culprit = culprits.items;
    if (culprits.count != 1 || !culprit->condition->state || !culprit->condition->has_constant ||
        culprit_accepts(culprit, 0))
        return ROOT;
    store_list setters = culprit_setters(search->scratch, search->graph, culprit);
    uint32_t cause = ROOT;
    LIST_EACH (store, setters) {
        uint32_t node = node_of_block(store->block);
        if (search->graph->blocks.items[store->block].is_reached)
            return ROOT;
        if (dominators.parents[node] == DOMINATOR_NONE || tops[node] == entrance->blocker)
            continue;
        if (tops[node] == ROOT || (cause != ROOT && cause != tops[node]))
            return ROOT;
        cause = tops[node];
    }
    return cause;
}

/* In a state machine, a case is taken only after other code has chosen it. So a blocker that waits for a
 * state is moved behind the blocker that keeps the state from being set. Returns whether any was. */
static bool move_behind_causes(struct search *search, struct dominators dominators)
{
    uint32_t *tops = find_tops(search, dominators),
             *causes = ARENA_ARRAY(search->scratch, uint32_t, search->successors.count);
    bool *is_judged = ARENA_ARRAY(search->scratch, bool, search->successors.count), has_moved = false;
    LIST_EACH (entrance, search->entrances) {
        uint32_t blocker = entrance->blocker;
        if (tops[blocker] != blocker || is_judged[blocker])
            continue;
        is_judged[blocker] = true;
        uint32_t cause = find_cause(search, entrance, dominators, tops), top = cause;
        while (causes[top] != ROOT)
            top = causes[top];
        if (cause == ROOT || top == blocker)
            continue;
        causes[blocker] = cause;
        add_edge(search, cause, blocker);
        has_moved = true;
    }
    node_list *from_root = &search->successors.items[ROOT];
    size_t count = 0;
    LIST_EACH (node, *from_root)
        if (causes[*node] == ROOT)
            from_root->items[count++] = *node;
    from_root->count = count;
    return has_moved;
}

static int compare_sizes(size_t one, size_t other)
{
    return (one < other) - (one > other);
}

static int compare_entrances(const void *left, const void *right, void *sizes)
{
    const struct entrance *one = left, *other = right;
    const size_t *lines = sizes;
    int order = compare_sizes(lines[one->blocker], lines[other->blocker]);
    order = order ? order : compare_sizes(other->blocker, one->blocker);
    order = order ? order : compare_sizes(one->lines, other->lines);
    order = order ? order : compare_sizes(other->to, one->to);
    return order ? order : (int)(one->choice.decision->place.line - other->choice.decision->place.line);
}

/* Returns the blocker of each node that is one. */
static struct blocker **list_blockers(struct search *search, struct dominators dominators,
                                      struct blockers *blockers)
{
    struct blocker **of_node = ARENA_ARRAY(search->scratch, struct blocker *, search->successors.count);
    LIST_EACH (entrance, search->entrances)
        entrance->lines = search->lines[entrance->to];
    if (search->entrances.count > 0)
        qsort_r(search->entrances.items, search->entrances.count, sizeof(struct entrance), compare_entrances,
                search->lines);
    LIST_EACH (entrance, search->entrances) {
        struct blocker **blocker = &of_node[entrance->blocker];
        if (search->lines[entrance->blocker] == 0 || dominators.parents[entrance->blocker] != ROOT)
            continue;
        if (!*blocker) {
            *blocker = ARENA_NEW(search->arena, struct blocker);
            (*blocker)->lines = search->lines[entrance->blocker];
            (*blocker)->culprits = culprits_find(search->arena, entrance->choice);
            LIST_PUSH(search->arena, blockers->list, *blocker);
        }
        size_t count = (*blocker)->choices.count;
        if (count == 0 || (*blocker)->choices.items[count - 1].decision != entrance->choice.decision)
            LIST_PUSH(search->arena, (*blocker)->choices, entrance->choice);
    }
    return of_node;
}

static int compare_lengths(const void *left, const void *right)
{
    const struct function_row *one = *(const struct function_row *const *)left,
                              *other = *(const struct function_row *const *)right;
    int order = compare_sizes(one->counter_count, other->counter_count);
    return order ? order : (one > other) - (one < other);
}

static void assign_blocks(struct search *search, struct dominators dominators, struct blockers *blockers)
{
    const struct graph *graph = search->graph;
    struct blocker **of_node = list_blockers(search, dominators, blockers);
    for (size_t i = dominators.order.count; i-- > 0;) {
        uint32_t node = dominators.order.items[i];
        of_node[node] = of_node[node] ? of_node[node] : of_node[dominators.parents[node]];
    }
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const struct graph_block *block = &graph->blocks.items[i];
        struct blocker *blocker = of_node[node_of_block(i)];
        blockers->blocker_of[i] = blocker;
        blockers->is_reachable[i] =
            block->is_reached || dominators.parents[node_of_block(i)] != DOMINATOR_NONE;
        if (blocker && i == block->function->first_block && block->is_counted)
            LIST_PUSH(search->arena, blocker->functions, block->function->row);
    }
    LIST_EACH (blocker, blockers->list)
        if ((*blocker)->functions.count > 0)
            qsort((void *)(*blocker)->functions.items, (*blocker)->functions.count,
                  sizeof(const struct function_row *), compare_lengths);
}

/* Through tables, since those are no code. */
static void note_names(const struct graph *graph, symbol_list symbols, const struct function_row *by,
                       const struct function_row **named_by)
{
    LIST_EACH (symbol, symbols) {
        LIST_EACH (function, (*symbol)->definitions) {
            const struct function_row **known = &named_by[*function - graph->functions];
            if (*known)
                continue;
            *known = by;
            if (!(*function)->row->name)
                note_names(graph, graph->blocks.items[(*function)->first_block].mentions, by, named_by);
        }
    }
}

static int compare_unreachables(const void *left, const void *right)
{
    const struct unreachable *one = left, *other = right;
    int order = compare_sizes(one->lines, other->lines);
    return order ? order : (one->function > other->function) - (one->function < other->function);
}

static void sort_unreachables(unreachable_list list)
{
    if (list.count > 0)
        qsort(list.items, list.count, sizeof *list.items, compare_unreachables);
}

/* The root now leads to each function that is left and that a harness could call, or that no other calls. */
static void lead_to_the_rest(struct search *search, const bool *is_reachable,
                             const struct function_row **named_by)
{
    const struct graph *graph = search->graph;
    bool *is_called = ARENA_ARRAY(search->scratch, bool, search->successors.count);
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const struct graph_block *block = &graph->blocks.items[i];
        if (block->is_reached) {
            note_names(graph, block->calls, block->function->row, named_by);
            note_names(graph, block->mentions, block->function->row, named_by);
        }
        LIST_EACH (next, search->successors.items[node_of_block(i)])
            is_called[*next] |= block->function->row->counter_count > 0 &&
                                *next != node_of_block(block->function->first_block);
    }
    for (size_t i = 0; i < graph->function_count; i++) {
        const struct graph_function *function = &graph->functions[i];
        uint32_t entry = node_of_block(function->first_block);
        if (!is_reachable[function->first_block] && function->row->counter_count > 0 &&
            (!is_called[entry] || named_by[i]))
            add_edge(search, ROOT, entry);
    }
}

static void list_unreachables(struct search *search, struct blockers *blockers)
{
    const struct graph *graph = search->graph;
    const struct function_row **named_by =
        ARENA_ARRAY(search->scratch, const struct function_row *, graph->function_count);
    lead_to_the_rest(search, blockers->is_reachable, named_by);
    struct dominators dominators = count_dominated(search);
    for (size_t i = 0; i < graph->function_count; i++) {
        const struct graph_function *function = &graph->functions[i];
        uint32_t entry = node_of_block(function->first_block), parent = dominators.parents[entry];
        if (blockers->is_reachable[function->first_block] || function->row->counter_count == 0 ||
            (parent != ROOT && parent != DOMINATOR_NONE))
            continue;
        unreachable_list *list = named_by[i] ? &blockers->indirect : &blockers->unreachables;
        LIST_PUSH(search->arena, *list,
                  (struct unreachable){function->row, named_by[i], search->lines[entry],
                                       search->function_counts[entry]});
        blockers->unreachable_lines += named_by[i] ? 0 : search->lines[entry];
        blockers->unreachable_functions += named_by[i] ? 0 : search->function_counts[entry];
    }
    sort_unreachables(blockers->unreachables);
    sort_unreachables(blockers->indirect);
}

struct blockers blockers_find(struct arena *arena, const struct graph *graph)
{
    struct arena *scratch = arena_new();
    struct blockers blockers = {.blocker_of = ARENA_ARRAY(arena, const struct blocker *, graph->blocks.count),
                                .is_reachable = ARENA_ARRAY(arena, bool, graph->blocks.count)};
    struct search search = {.arena = arena,
                            .scratch = scratch,
                            .graph = graph,
                            .by_cause.arena = scratch,
                            .blocker_before = ARENA_ARRAY(scratch, uint32_t, graph->blocks.count)};
    do
        LIST_PUSH(scratch, search.successors, (node_list){0});
    while (search.successors.count < 1 + graph->blocks.count + graph->function_count);
    LIST_EACH (block, graph->blocks)
        add_block(&search, block);
    struct dominators dominators = count_dominated(&search);
    for (int round = 0; round < LONGEST_CHAIN && move_behind_causes(&search, dominators); round++)
        dominators = count_dominated(&search);
    assign_blocks(&search, dominators, &blockers);
    list_unreachables(&search, &blockers);
    arena_free(scratch);
    return blockers;
}
