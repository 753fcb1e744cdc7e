#include "label/syntax/effects.h"

#include "label/syntax/range.h"

static bool is_store_target(const struct node *node)
{
    return node_is_store(node->parent) && node->parent->children[0] == node;
}

/* A variable stays private as long as it, or a member of it, is only ever read or assigned. */
static bool escapes(const struct node *use)
{
    while (!use->is_read && (use->parent->kind == NODE_PARENTHESES ||
                             (use->parent->kind == NODE_MEMBER && use->type.kind == TYPE_RECORD)))
        use = use->parent;
    return !use->is_read && !is_store_target(use);
}

static void find_escapes(const struct node *node)
{
    if (node->kind == NODE_VARIABLE && node->variable->is_local && escapes(node))
        node->variable->is_escaped = true;
    for (uint32_t i = 0; i < node->child_count; i++)
        find_escapes(node->children[i]);
}

bool effects_is_private(const struct node *lvalue)
{
    const struct variable *variable = node_variable(lvalue);
    return variable && variable->is_local && !variable->is_escaped;
}

static unsigned own_effects(const struct node *node)
{
    unsigned effects = 0;
    if (node->is_read)
        effects |=
            (effects_is_private(node) ? 0 : EFFECT_READS_MEMORY) | (node->is_volatile ? EFFECT_VOLATILE : 0);
    switch (node->kind) {
    case NODE_ASSIGNMENT:
    case NODE_INCREMENT:
        return (effects_is_private(node->children[0]) ? EFFECT_WRITES_LOCAL : EFFECT_WRITES_MEMORY) |
               (node->children[0]->is_volatile ? EFFECT_VOLATILE : 0);
    case NODE_CALL:
        return node->type.kind == TYPE_RECORD ? EFFECT_TEMPORARY : 0;
    case NODE_LITERAL:
        return EFFECT_TEMPORARY | EFFECT_WRITES_LOCAL;
    case NODE_STATEMENTS:
        /* It may jump away, which ends what follows as surely as a call can. */
        return EFFECT_CALLS | EFFECT_TEMPORARY;
    case NODE_SELECTION:
        /* The selected operand may be an lvalue, whose read then has no node. */
        return EFFECT_READS_MEMORY | (node->is_volatile ? EFFECT_VOLATILE : 0);
    case NODE_OPAQUE:
    case NODE_ASSEMBLY:
        return EFFECTS_OF_ACTING | EFFECT_READS_MEMORY;
    default:
        return effects;
    }
}

static const struct node *array_of(const struct node *place)
{
    return place->kind == NODE_ELEMENT && place->children[0]->type.kind == TYPE_ARRAY ? place->children[0]
                                                                                      : NULL;
}

/* False for two variables, elements of two arrays, and elements of one array at two constant indexes. */
static bool may_overlap(const struct node *one, const struct node *other)
{
    const struct variable *first = node_variable(array_of(one) ? array_of(one) : one);
    const struct variable *second = node_variable(array_of(other) ? array_of(other) : other);
    if (first != second)
        return !first || !second || first->is_elusive || second->is_elusive;
    if (!first || !array_of(one) || !array_of(other) || !node_equals(array_of(one), array_of(other)))
        return true;
    const struct node *index = one->children[1], *other_index = other->children[1];
    return !index->has_value || !other_index->has_value || index->value == other_index->value;
}

static const struct node *target_of(const struct node *node)
{
    return node_is_store(node) && !effects_is_private(node->children[0])
               ? node_without_parentheses(node->children[0])
               : NULL;
}

static bool may_access(const struct node *node, const struct node *place)
{
    const struct node *accessed = node->is_read && !effects_is_private(node) ? node : target_of(node);
    bool may = node->kind == NODE_SELECTION || (accessed && may_overlap(accessed, place));
    for (uint32_t i = 0; i < node->child_count && !may; i++)
        may = may_access(node->children[i], place);
    return may;
}

static bool stores_into(const struct node *node, const struct node *other)
{
    bool does = target_of(node) && may_access(other, target_of(node));
    for (uint32_t i = 0; i < node->child_count && !does; i++)
        does = stores_into(node->children[i], other);
    return does;
}

static bool disturbs(const struct node *node, const struct node *other)
{
    /* Comparing each store with each access is quadratic. */
    enum { MOST_COMPARED_TOKENS = 2000 };
    if (node->effects & other->effects & EFFECT_VOLATILE)
        return true;
    if (!(node->effects & EFFECT_WRITES_MEMORY) ||
        !(other->effects & (EFFECT_READS_MEMORY | EFFECT_WRITES_MEMORY)))
        return false;
    struct span both = node->parent->span;
    return ((node->effects | other->effects) & EFFECT_CALLS) ||
           both.end - both.first > MOST_COMPARED_TOKENS || stores_into(node, other);
}

/* gcc's folder reorders operators freely, even across a comma, but never moves anything out of a call. */
static void mark_fragile(struct node *node)
{
    if (node->is_order_fragile)
        return;
    node->is_order_fragile = true;
    if (node->kind != NODE_CALL && node->kind != NODE_STATEMENTS && node->kind != NODE_LITERAL)
        for (uint32_t i = 0; i < node->child_count; i++)
            mark_fragile(node->children[i]);
}

/* gcc folds `f() + 0` and `(int)(long)f()` to a bare call, and makes a call only after it has found where the
 * result goes. */
static bool does_nothing(const struct node *node)
{
    const struct node *whole = node;
    while (node->kind == NODE_PARENTHESES || node->kind == NODE_CAST)
        node = node->children[0];
    if (node->kind == NODE_CALL)
        return node != node_without_parentheses(whole) && node->type.bits <= whole->converted.bits;
    if (node->kind != NODE_BINARY || node_is_comparison(node))
        return false;
    uint64_t neutral = node->operation == OP_MULTIPLY || node->operation == OP_DIVIDE;
    for (uint32_t i = 0; i < node->child_count; i++)
        if (node->children[i]->has_value && node->children[i]->value == neutral)
            return true;
    return false;
}

static void find_order_conflict(struct node *node, const struct dialect *dialect)
{
    if (node->kind != NODE_BINARY && node->kind != NODE_ELEMENT && node->kind != NODE_ASSIGNMENT)
        return;
    struct node *left = node->children[0], *right = node->children[1];
    if (!disturbs(left, right) && !disturbs(right, left))
        return;
    /* Both compilers evaluate the right side of an assignment first, unless the left side acts. */
    if (node->kind == NODE_ASSIGNMENT && !(left->effects & EFFECTS_OF_ACTING)) {
        if (!dialect->is_clang && (left->effects & EFFECT_READS_MEMORY) && does_nothing(right))
            mark_fragile(right);
        return;
    }
    node->has_order_conflict = node->kind == NODE_ASSIGNMENT || !dialect->is_clang;
    if (!dialect->is_clang) {
        mark_fragile(left);
        mark_fragile(right);
    }
}

/* gcc drops the code behind `unsigned < 0` even at -O0, where it would not see through a temporary. */
static void protect_folding(struct node *test)
{
    if (node_is_comparison(test) && test->skip_reason == SKIP_NONE && range_decides_comparison(test))
        test->skip_reason = SKIP_CONSTANT;
    if (test->kind == NODE_PARENTHESES || test->kind == NODE_EXPECT || test->kind == NODE_NOT ||
        test->kind == NODE_LOGICAL)
        for (uint32_t i = 0; i < test->child_count; i++)
            protect_folding(test->children[i]);
}

static void find_effects(struct node *node, const struct dialect *dialect)
{
    node->effects |= own_effects(node);
    for (uint32_t i = 0; i < node->child_count; i++) {
        find_effects(node->children[i], dialect);
        node->effects |= node->children[i]->effects;
    }
    if (node->kind == NODE_USER_LABEL)
        find_effects(node->arguments[0], dialect);
    find_order_conflict(node, dialect);
    if (!dialect->is_clang && !dialect->is_optimising &&
        (node->kind == NODE_IF || node->kind == NODE_CHOICE) && (node->effects & EFFECT_NEEDS_LINKING))
        protect_folding(node->children[0]);
}

void effects_find(struct function *function, const struct dialect *dialect)
{
    find_escapes(function->body);
    find_effects(function->body, dialect);
}
