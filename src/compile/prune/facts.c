#include "compile/prune/facts.h"

/* A larger or further guard is left out, which bounds the work for each. */
enum { LARGEST_GUARD = 400, MOST_GUARDS = 500 };

struct refinement {
    struct bounds bounds;
    struct term *term;
    const struct refinement *previous; /* of the same term */
    const struct fact *low_from, *high_from;
};

static uint32_t depth_of(const struct fact *fact)
{
    return fact ? fact->depth : 0;
}

const struct fact *facts_shared(const struct fact *one, const struct fact *other)
{
    while (one && other && one != other) {
        if (one->depth >= other->depth)
            one = one->parent;
        else
            other = other->parent;
    }
    return one == other ? one : NULL;
}

/* Makes each term point at what these guards say of it. That takes time only for the guards that differ. */
static void enter(struct facts *facts, const struct fact *guards)
{
    const struct fact *shared = facts_shared(facts->current, guards);
    for (const struct fact *fact = facts->current; fact != shared; fact = fact->parent)
        for (size_t i = fact->refinements.count; i-- > 0;)
            fact->refinements.items[i]->term->refinement = fact->refinements.items[i]->previous;
    facts->current = guards;
    /* The newest comes first here, and a term's newest refinement includes its older ones. */
    for (const struct fact *fact = guards; fact != shared; fact = fact->parent) {
        for (size_t i = fact->refinements.count; i-- > 0;) {
            const struct refinement *refinement = fact->refinements.items[i],
                                    *present = refinement->term->refinement;
            if (!present || !bounds_within(present->bounds, refinement->bounds))
                refinement->term->refinement = refinement;
        }
    }
}

static void trace(struct facts *facts, const struct fact *fact)
{
    if (!facts->trace || !fact || !fact->node)
        return;
    LIST_EACH (known, *facts->trace)
        if (*known == fact)
            return;
    LIST_PUSH(facts->terms.arena, *facts->trace, fact);
}

static struct bounds bounds_now(struct facts *facts, const struct term *term);

static bool is_sum_of(const struct term *sum, const struct term *one, const struct term *other)
{
    return sum->operation == OP_ADD &&
           ((sum->left == one && sum->right == other) || (sum->left == other && sum->right == one));
}

/* Bounds alone lose that both sides have the same operands: a + b is above a / b, and seldom is a * b. */
static bool outgrows(struct facts *facts, const struct term *sum, const struct term *other)
{
    if ((other->operation != OP_DIVIDE && other->operation != OP_MULTIPLY) ||
        !is_sum_of(sum, other->left, other->right))
        return false;
    struct bounds left = bounds_now(facts, other->left), right = bounds_now(facts, other->right),
                  limits = bounds_of_sort(sum->sort);
    if (!bounds_within(bounds_apply(sum->sort, left, OP_ADD, right), limits) ||
        !bounds_within(bounds_apply(sum->sort, left, other->operation, right), limits))
        return false;
    if (other->operation == OP_DIVIDE)
        return left.low >= 0 && right.low > 0;
    return !(bounds_contain(left, 0) && bounds_contain(right, 0)) &&
           !(bounds_contain(left, 2) && bounds_contain(right, 2));
}

static struct bounds bounds_of_operands(struct facts *facts, const struct term *term)
{
    if (!term->left)
        return term->bounds;
    if (term->operation == OP_EQUAL &&
        (outgrows(facts, term->left, term->right) || outgrows(facts, term->right, term->left)))
        return bounds_exactly(0);
    struct bounds bounds = bounds_now(facts, term->left);
    if (term->right)
        bounds = bounds_apply(term->left->sort, bounds, term->operation, bounds_now(facts, term->right));
    return bounds_meet(bounds_wrap(term->sort, bounds), term->bounds);
}

/* Never empty: where the guards contradict each other, any bounds are right. */
static struct bounds bounds_now(struct facts *facts, const struct term *term)
{
    const struct refinement *refinement = term->refinement;
    bool is_settled = refinement && refinement->bounds.low == refinement->bounds.high;
    struct bounds bounds = is_settled ? term->bounds : bounds_of_operands(facts, term);
    if (refinement && refinement->bounds.low > bounds.low)
        trace(facts, refinement->low_from);
    if (refinement && refinement->bounds.high < bounds.high)
        trace(facts, refinement->high_from);
    bounds = refinement ? bounds_meet(bounds, refinement->bounds) : bounds;
    return bounds.low <= bounds.high ? bounds : term->bounds;
}

struct bounds facts_bounds(struct facts *facts, const struct fact *guards, const struct term *term)
{
    if (term->kind == TERM_CONSTANT)
        return term->bounds;
    enter(facts, guards);
    return bounds_now(facts, term);
}

static void record(struct facts *facts, struct fact *fact, struct term *term, struct bounds bounds)
{
    const struct refinement *previous = term->refinement;
    struct refinement *refinement = ARENA_NEW(facts->terms.arena, struct refinement);
    *refinement = (struct refinement){bounds, term, previous, fact, fact};
    if (previous && previous->bounds.low >= bounds.low)
        refinement->low_from = previous->low_from;
    if (previous && previous->bounds.high <= bounds.high)
        refinement->high_from = previous->high_from;
    term->refinement = refinement;
    LIST_PUSH(facts->terms.arena, fact->refinements, refinement);
}

/* Each of these notes what follows in `fact`, which is the current one, and returns false on a contradiction.
 */
static bool confine(struct facts *facts, struct fact *fact, struct term *term, struct bounds wanted);

static bool confine_truth(struct facts *facts, struct fact *fact, struct term *truth, bool value)
{
    return confine(facts, fact, truth, bounds_exactly(value));
}

static bool are_unknown(const struct term *comparison)
{
    return comparison->left->kind != TERM_CONSTANT && comparison->right->kind != TERM_CONSTANT;
}

static bool rule_out(struct facts *facts, struct fact *fact, struct term *left, enum operation operation,
                     struct term *right)
{
    return confine_truth(facts, fact, term_apply(&facts->terms, left, operation, right), false);
}

static bool confine_less(struct facts *facts, struct fact *fact, struct term *less, bool value)
{
    struct term *lower = value ? less->left : less->right, *upper = value ? less->right : less->left;
    struct bounds low = bounds_now(facts, lower), high = bounds_now(facts, upper);
    return confine(facts, fact, lower, (struct bounds){low.low, high.high - value}) &&
           confine(facts, fact, upper, (struct bounds){low.low + value, high.high}) &&
           (!value || !are_unknown(less) ||
            (rule_out(facts, fact, lower, OP_EQUAL, upper) &&
             rule_out(facts, fact, lower, OP_GREATER, upper)));
}

static struct bounds without(struct bounds bounds, struct bounds value)
{
    return (struct bounds){bounds.low + bounds_are(value, bounds.low),
                           bounds.high - bounds_are(value, bounds.high)};
}

static bool confine_equal(struct facts *facts, struct fact *fact, struct term *equal, bool value)
{
    struct bounds left = bounds_now(facts, equal->left), right = bounds_now(facts, equal->right);
    return confine(facts, fact, equal->left, value ? right : without(left, right)) &&
           confine(facts, fact, equal->right, value ? left : without(right, left)) &&
           (!value || !are_unknown(equal) ||
            (rule_out(facts, fact, equal->left, OP_LESS, equal->right) &&
             rule_out(facts, fact, equal->left, OP_GREATER, equal->right)));
}

static struct fact *push(struct facts *facts, struct fact pattern)
{
    struct fact *fact = ARENA_NEW(facts->terms.arena, struct fact);
    *fact = pattern;
    fact->parent = facts->current;
    fact->depth = depth_of(fact->parent) + 1;
    facts->current = fact;
    return fact;
}

/* What would follow, or NULL on a contradiction. */
static const struct fact *suppose(struct facts *facts, struct term *truth, bool value)
{
    struct fact *fact = push(facts, (struct fact){0});
    bool is_possible = confine_truth(facts, fact, truth, value);
    enter(facts, fact->parent);
    return is_possible ? fact : NULL;
}

/* One of the two sides has the value, so what follows from both holds. */
static bool confine_either(struct facts *facts, struct fact *fact, struct term *term, bool value)
{
    const struct fact *one = suppose(facts, term->left, value), *other = suppose(facts, term->right, value);
    if (!one && !other)
        return false;
    one = one ? one : other;
    other = other ? other : one;
    LIST_EACH (first, one->refinements) {
        LIST_EACH (second, other->refinements) {
            if ((*first)->term != (*second)->term)
                continue;
            struct bounds before = bounds_now(facts, (*first)->term),
                          after = bounds_meet(before, bounds_hull((*first)->bounds, (*second)->bounds));
            if (after.low <= after.high && !bounds_within(before, after))
                record(facts, fact, (*first)->term, after);
        }
    }
    return true;
}

static bool confine_logic(struct facts *facts, struct fact *fact, struct term *term, bool value)
{
    if (term->operation == OP_BIT_XOR && term->right->kind == TERM_CONSTANT)
        return confine_truth(facts, fact, term->left, !value);
    if (term->operation != OP_BIT_AND && term->operation != OP_BIT_OR)
        return true;
    if (value != (term->operation == OP_BIT_AND))
        return confine_either(facts, fact, term, value);
    return confine_truth(facts, fact, term->left, value) && confine_truth(facts, fact, term->right, value);
}

/* For a widening, or adding a constant. Both are one to one, so they can be undone where nothing wraps. */
static bool confine_shifted(struct facts *facts, struct fact *fact, struct term *term, struct bounds wanted,
                            wide offset)
{
    struct bounds operand = bounds_now(facts, term->left),
                  undone = {wanted.low - offset, wanted.high - offset};
    bool is_plain = bounds_within((struct bounds){operand.low + offset, operand.high + offset},
                                  bounds_of_sort(term->sort));
    bool is_one_to_one =
        term->sort.bits >= term->left->sort.bits && bounds_within(undone, bounds_of_sort(term->left->sort));
    return !(is_plain || is_one_to_one) || confine(facts, fact, term->left, undone);
}

static bool confine(struct facts *facts, struct fact *fact, struct term *term, struct bounds wanted)
{
    struct bounds before = bounds_now(facts, term), after = bounds_meet(before, wanted);
    if (after.low > after.high || bounds_within(before, after))
        return after.low <= after.high;
    record(facts, fact, term, after);
    if (term->kind == TERM_CONVERSION)
        return confine_shifted(facts, fact, term, after, 0);
    if (term->kind != TERM_OPERATION)
        return true;
    if (term->operation == OP_LESS)
        return confine_less(facts, fact, term, after.low != 0);
    if (term->operation == OP_EQUAL)
        return confine_equal(facts, fact, term, after.low != 0);
    if (sort_equals(term->sort, TRUTH_SORT))
        return confine_logic(facts, fact, term, after.low != 0);
    if ((term->operation == OP_ADD || term->operation == OP_SUBTRACT) && term->right->kind == TERM_CONSTANT)
        return confine_shifted(facts, fact, term, after,
                               term->operation == OP_ADD ? term->right->bounds.low
                                                         : -term->right->bounds.low);
    return true;
}

bool facts_assume(struct facts *facts, const struct fact **guards, struct term *truth,
                  const struct node *node, bool value)
{
    if (truth->kind == TERM_CONSTANT || truth->size > LARGEST_GUARD)
        return truth->bounds.high != 0;
    enter(facts, *guards);
    struct fact *fact = push(facts, (struct fact){.truth = truth, .node = node, .value = value});
    if (!confine_truth(facts, fact, truth, true))
        return false;
    /* One that refines nothing follows from the others. */
    if (fact->refinements.count > 0 && fact->depth <= MOST_GUARDS)
        *guards = fact;
    return true;
}
