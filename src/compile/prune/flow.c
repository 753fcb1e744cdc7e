#include "compile/prune/walk.h"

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
    walk->runs_off_end = path.is_live;
}

static void run_until_guesses_hold(struct walk *walk)
{
    do
        run_pass(walk);
    while (walk->has_weakened);
}

/* gcc and clang disagree on which loop or switch a jump in a header leaves. */
static bool has_jump_in_header(const struct node *node, bool is_in_header)
{
    bool is_target = node->kind >= NODE_WHILE && node->kind <= NODE_SWITCH;
    bool has = is_in_header && (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE);
    for (uint32_t i = 0; i < node->child_count && !has; i++) {
        const struct node *child = node->children[i];
        bool is_header = is_target && child->role != ROLE_BODY;
        if (!is_header || (child->effects & EFFECT_TEMPORARY))
            has = has_jump_in_header(child, is_header ||
                                                (is_in_header && (!is_target || node->kind == NODE_SWITCH)));
    }
    return has;
}

bool flow_can_run(const struct function *function)
{
    return function->body->skip_reason == SKIP_NONE && !has_jump_in_header(function->body, false);
}

struct flow_result flow_run(const struct source *source, const struct function *function,
                            const struct map *results)
{
    struct arena *lasting = arena_new();
    struct walk walk = {.function = function,
                        .locals = locals_find(lasting, source, function),
                        .results = results,
                        .lasting = lasting,
                        .heads.arena = lasting};
    run_until_guesses_hold(&walk);
    if (heads_tighten(&walk))
        run_until_guesses_hold(&walk);
    arena_free(lasting);
    return (struct flow_result){walk.facts, walk.observations, walk.runs_off_end};
}
