/* Guesses about the jumps back to a loop or a label. */
#include "compile/prune/walk.h"

/* After the first many passes, bounds that fail are given up at once. After the second, every guess is. */
enum { PATIENT_PASSES = 10, MOST_PASSES = 24 };

enum change { CHANGE_NONE, CHANGE_WITHIN_BOUNDS, CHANGE_ANY };

struct guess {
    enum change change;
    bool is_tainted, is_foreign;
    const struct local *local;
    struct bounds bounds;
    struct bounds seen; /* at the head in this pass, from above and on jumps back */
};

struct head {
    const struct node *node;
    bool loses_guards;
    struct guess *guesses; /* by slot; NULL until a jump back is seen */
    struct path path;      /* in this pass */
};

struct head *head_of(struct walk *walk, const struct node *node)
{
    struct head *head = map_slot(&walk->heads, &node->number, sizeof node->number, sizeof *head);
    head->node = node;
    return head;
}

void head_enter(struct walk *walk, struct head *head, struct path *path)
{
    if (walk->pass > MOST_PASSES || (head->guesses && !path->is_live))
        *path = path_from_anywhere(walk);
    const struct binding **bindings = head->guesses ? path_own_bindings(walk, path) : NULL;
    for (uint32_t slot = 0; slot < walk->locals.slot_count && bindings; slot++) {
        const struct binding *entering = path->bindings[slot];
        struct guess *guess = &head->guesses[slot];
        if (!entering || guess->change == CHANGE_NONE)
            continue;
        struct binding binding = {entering->local, NULL, head->node};
        if (guess->change == CHANGE_WITHIN_BOUNDS && guess->local == entering->local) {
            guess->seen = facts_bounds(&walk->facts, path->guards, entering->term);
            binding.term = term_unknown(&walk->facts.terms, entering->term->sort,
                                        bounds_hull(guess->seen, guess->bounds),
                                        guess->is_tainted || entering->term->is_tainted);
            binding.term->is_foreign = guess->is_foreign || entering->term->is_foreign;
            binding.term->is_counter = true;
        }
        bindings[slot] = path_keep(walk, binding);
    }
    if (head->loses_guards)
        path->guards = NULL;
    head->path = *path;
}

/* The steps leave room for a counter that is tested after it moves, as in `while (++i < n)`. */
static struct bounds widen(struct bounds bounds, struct bounds more, struct sort sort, bool is_patient)
{
    struct bounds limits = bounds_of_sort(sort), wanted = bounds_hull(bounds, more);
    const wide lows[] = {1, 0, limits.low / 2, limits.low + 1}, highs[] = {limits.high / 2, limits.high - 1};
    struct bounds widened = limits;
    for (size_t i = COUNT_OF(lows); i-- > 0 && is_patient;)
        if (lows[i] <= wanted.low && lows[i] > widened.low)
            widened.low = lows[i];
    for (size_t i = COUNT_OF(highs); i-- > 0 && is_patient;)
        if (highs[i] >= wanted.high)
            widened.high = highs[i];
    return (struct bounds){more.low < bounds.low ? widened.low : bounds.low,
                           more.high > bounds.high ? widened.high : bounds.high};
}

/* Returns whether the guess held. */
static bool check(struct walk *walk, const struct head *head, const struct binding *at_head,
                  const struct path *path, const struct node *from)
{
    const struct local *local = at_head->local;
    struct guess *guess = &head->guesses[local->slot];
    const struct binding *back = path_binding(path, local);
    /* A jump from outside a local's scope starts its life anew. */
    bool is_in_scope = local->scope.first <= from->span.end && from->span.first < local->scope.end;
    if (!back || !is_in_scope) {
        guess->change = CHANGE_ANY;
        return false;
    }
    if (back->term == at_head->term)
        return true;
    struct bounds before = facts_bounds(&walk->facts, head->path.guards, at_head->term),
                  after = facts_bounds(&walk->facts, path->guards, back->term);
    guess->seen = bounds_hull(guess->seen, after);
    bool was_guessed = guess->change != CHANGE_NONE && at_head->origin == head->node;
    if (was_guessed && bounds_within(after, before) &&
        (at_head->term->is_tainted || !back->term->is_tainted) &&
        (at_head->term->is_foreign || !back->term->is_foreign))
        return true;
    if (guess->change == CHANGE_ANY)
        return false;
    struct bounds widened = widen(before, after, back->term->sort, walk->pass < PATIENT_PASSES);
    guess->bounds = guess->change == CHANGE_NONE ? widened : bounds_hull(guess->bounds, widened);
    guess->change = CHANGE_WITHIN_BOUNDS;
    guess->local = local;
    guess->is_tainted |= back->term->is_tainted;
    guess->is_foreign |= back->term->is_foreign;
    return false;
}

void head_jump_back(struct walk *walk, struct head *head, const struct path *path, const struct node *from)
{
    if (!path->is_live)
        return;
    if (!head->guesses) {
        head->guesses = ARENA_ARRAY(walk->lasting, struct guess, walk->locals.slot_count);
        LIST_PUSH(walk->lasting, walk->all_heads, head);
    }
    bool holds = head->path.is_live;
    for (uint32_t slot = 0; slot < walk->locals.slot_count && head->path.is_live; slot++) {
        const struct binding *at_head = head->path.bindings[slot];
        /* The slot may still hold a local whose scope has ended. */
        if (at_head && head->node->span.first < at_head->local->scope.end)
            holds &= check(walk, head, at_head, path, from);
    }
    if (facts_shared(head->path.guards, path->guards) != head->path.guards) {
        head->loses_guards = true;
        holds = false;
    }
    walk->has_weakened |= !holds;
}

bool heads_tighten(struct walk *walk)
{
    bool is_tighter = false;
    LIST_EACH (head, walk->all_heads) {
        for (uint32_t slot = 0; slot < walk->locals.slot_count; slot++) {
            struct guess *guess = &(*head)->guesses[slot];
            if (guess->change != CHANGE_WITHIN_BOUNDS || !(*head)->path.is_live ||
                !path_binding(&(*head)->path, guess->local))
                continue;
            is_tighter |= !bounds_within(guess->bounds, guess->seen);
            guess->bounds = guess->seen;
        }
    }
    return is_tighter && walk->pass < MOST_PASSES;
}
