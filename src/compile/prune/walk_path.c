/* What holds on one path, and where two meet. */
#include "compile/prune/walk.h"

#include <string.h>

const struct binding *path_binding(const struct path *path, const struct local *local)
{
    const struct binding *binding = path->is_live ? path->bindings[local->slot] : NULL;
    return binding && binding->local == local ? binding : NULL;
}

const struct binding **path_own_bindings(struct walk *walk, struct path *path)
{
    size_t count = walk->locals.slot_count;
    const struct binding **bindings = ARENA_ARRAY(walk->facts.terms.arena, const struct binding *, count);
    memcpy((void *)bindings, (const void *)path->bindings, count * sizeof(const struct binding *));
    path->bindings = bindings;
    return bindings;
}

const struct binding *path_keep(struct walk *walk, struct binding binding)
{
    if (!binding.term)
        return NULL;
    struct binding *kept = ARENA_NEW(walk->facts.terms.arena, struct binding);
    *kept = binding;
    return kept;
}

void path_bind(struct walk *walk, struct path *path, struct binding binding)
{
    if (path->is_live && (binding.term || path->bindings[binding.local->slot]))
        path_own_bindings(walk, path)[binding.local->slot] = path_keep(walk, binding);
}

void path_assume(struct walk *walk, struct path *path, struct term *truth, const struct node *test,
                 bool value)
{
    if (path->is_live &&
        !facts_assume(&walk->facts, &path->guards, term_is(&walk->facts.terms, truth, value), test, value))
        *path =
            (struct path){.dead_end = {test, value, path->guards, term_is(&walk->facts.terms, truth, value)}};
}

struct path path_from_anywhere(const struct walk *walk)
{
    return (struct path){.is_live = true, .bindings = walk->no_bindings};
}

struct term *path_either(struct walk *walk, const struct path *first, struct term *one,
                         const struct path *second, struct term *other)
{
    if (one == other)
        return one;
    if (!one || !other || !sort_equals(one->sort, other->sort))
        return NULL;
    struct bounds bounds = facts_bounds(&walk->facts, first->guards, one);
    bounds = bounds_hull(bounds, facts_bounds(&walk->facts, second->guards, other));
    struct term *either =
        term_unknown(&walk->facts.terms, one->sort, bounds, one->is_tainted || other->is_tainted);
    either->is_foreign = one->is_foreign || other->is_foreign;
    return either;
}

void path_merge(struct walk *walk, struct path *path, const struct path *other, const struct node *place)
{
    if (!path->is_live && (other->is_live || !path->dead_end.test)) {
        *path = *other;
        return;
    }
    if (!path->is_live || !other->is_live)
        return;
    const struct binding **merged = path->bindings != other->bindings ? path_own_bindings(walk, path) : NULL;
    for (uint32_t slot = 0; merged && slot < walk->locals.slot_count; slot++) {
        const struct binding *one = merged[slot], *second = one ? path_binding(other, one->local) : NULL;
        if (!second)
            merged[slot] = NULL;
        else if (one->term != second->term)
            merged[slot] = path_keep(
                walk,
                (struct binding){one->local, path_either(walk, path, one->term, other, second->term), place});
    }
    path->guards = facts_shared(path->guards, other->guards);
}
