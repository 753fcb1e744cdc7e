#include "prune/walk.h"

struct observation *walk_observe(struct walk *walk, const struct node *node, const struct path *path)
{
    struct observation *observation = &walk->observations[node->number];
    *observation =
        (struct observation){.is_reached = path->is_live, .dead_end = path->dead_end, .guards = path->guards};
    return observation;
}

static struct path path_at_entry(struct walk *walk)
{
    struct path path = path_from_anywhere(walk);
    for (uint32_t i = 0; i < walk->function->local_count; i++) {
        const struct local *local = &walk->locals.by_index[i];
        if (!local->is_followed || !local->is_parameter)
            continue;
        struct sort sort = sort_of(local->type);
        struct bounds bounds = bounds_of_sort(local->type.kind == TYPE_BOOL ? TRUTH_SORT : sort);
        path_bind(walk, &path,
                  (struct binding){local, term_unknown(&walk->facts.terms, sort, bounds, false), NULL});
    }
    return path;
}

static void run_pass(struct walk *walk)
{
    if (walk->pass++ > 0)
        arena_free(walk->facts.terms.arena);
    struct arena *arena = arena_new();
    walk->facts = (struct facts){.terms.arena = arena};
    walk->observations = ARENA_ARRAY(arena, struct observation, walk->function->node_count);
    walk->no_bindings = ARENA_ARRAY(arena, const struct binding *, walk->locals.slot_count);
    walk->labels = (struct map){.arena = arena};
    walk->has_weakened = false;
    struct path path = path_at_entry(walk);
    walk_statement(walk, walk->function->body, &path);
}

static void run_until_guesses_hold(struct walk *walk)
{
    do
        run_pass(walk);
    while (walk->has_weakened);
}

struct flow_result flow_run(const struct source *source, const struct function *function)
{
    struct arena *lasting = arena_new();
    struct walk walk = {.function = function,
                        .locals = locals_find(lasting, source, function),
                        .lasting = lasting,
                        .heads.arena = lasting};
    run_until_guesses_hold(&walk);
    if (heads_tighten(&walk))
        run_until_guesses_hold(&walk);
    arena_free(lasting);
    return (struct flow_result){walk.facts, walk.observations};
}
