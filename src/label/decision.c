#include "label/decision.h"

#include "label/syntax/effects.h"
#include "label/syntax/harmless.h"

bool decision_is_connective(const struct node *node)
{
    node = node_core(node);
    return node->kind == NODE_LOGICAL || node->kind == NODE_NOT;
}

static bool is_controlling(const struct node *shell)
{
    return shell->role == ROLE_TEST && shell->parent->kind != NODE_SWITCH;
}

bool decision_starts_at(const struct node *node)
{
    if (!node_is_expression(node) || node->kind == NODE_CONSTANT || node_core(node) != node)
        return false;
    const struct node *shell = node_shell(node);
    if (is_controlling(shell))
        return true;
    return (decision_is_connective(node) || node_is_comparison(node)) &&
           shell->parent->kind != NODE_LOGICAL && shell->parent->kind != NODE_NOT;
}

bool decision_is_branched_on(const struct node *node)
{
    const struct node *shell = node_shell(node), *parent = shell->parent;
    if (is_controlling(shell) || (parent->kind == NODE_LOGICAL && parent->children[0] == shell))
        return true;
    return (parent->kind == NODE_LOGICAL || parent->kind == NODE_NOT) && decision_is_branched_on(parent);
}

const struct condition *decision_condition(const struct decision *decision, const struct node *node)
{
    LIST_EACH (condition, decision->conditions)
        if (condition->node == node)
            return condition;
    return NULL;
}

/* With no states, only constants are known. */
static enum state state_of(const struct decision *decision, const struct node *node, const enum state *states)
{
    node = node_core(node);
    if (node->kind == NODE_CONSTANT)
        return !node->has_truth ? STATE_NOT_EVALUATED : node->is_true ? STATE_TRUE : STATE_FALSE;
    if (!decision_is_connective(node))
        return states ? states[decision_condition(decision, node) - decision->conditions.items]
                      : STATE_NOT_EVALUATED;
    enum state left = state_of(decision, node->children[0], states);
    if (node->kind == NODE_NOT)
        return left == STATE_NOT_EVALUATED ? left : left == STATE_TRUE ? STATE_FALSE : STATE_TRUE;
    enum state deciding = node->operation == OP_OR ? STATE_TRUE : STATE_FALSE;
    if (left == deciding)
        return left;
    enum state right = state_of(decision, node->children[1], states);
    return right == deciding || left == right ? right : STATE_NOT_EVALUATED;
}

bool decision_evaluates(const struct decision *decision, size_t index, const enum state *states)
{
    for (const struct node *node = decision->conditions.items[index].node; node != decision->root;
         node = node->parent) {
        const struct node *parent = node->parent;
        if (parent->kind == NODE_LOGICAL && parent->children[1] == node &&
            state_of(decision, parent->children[0], states) !=
                (parent->operation == OP_AND ? STATE_TRUE : STATE_FALSE))
            return false;
    }
    return true;
}

static const struct predicate *new_state(struct arena *arena, size_t index, const struct node *node,
                                         enum operation operation, enum state state)
{
    struct predicate *predicate = ARENA_NEW(arena, struct predicate);
    *predicate = (struct predicate){.kind = PREDICATE_STATE,
                                    .operation = operation,
                                    .type = INT_TYPE,
                                    .index = (uint32_t)index,
                                    .state = state,
                                    .node = node};
    return predicate;
}

/* Returns whether constants alone decide the node. */
static bool gather(struct arena *arena, struct decision *decision, const struct node *node)
{
    node = node_core(node);
    if (node->kind == NODE_CONSTANT) {
        if (!node->has_truth)
            decision->skip_reason = SKIP_CONSTANT;
        return true;
    }
    if (!decision_is_connective(node)) {
        size_t index = decision->conditions.count;
        struct condition condition = {.node = node,
                                      .is = {new_state(arena, index, node, OP_EQUAL, STATE_FALSE),
                                             new_state(arena, index, node, OP_EQUAL, STATE_TRUE)}};
        LIST_PUSH(arena, decision->conditions, condition);
        if (node->skip_reason == SKIP_CONSTANT)
            decision->skip_reason = SKIP_CONSTANT;
        return false;
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        if (gather(arena, decision, node->children[i]) &&
            state_of(decision, node->children[i], NULL) ==
                (node->operation == OP_OR ? STATE_TRUE : STATE_FALSE))
            decision->skip_reason = SKIP_CONSTANT;
    return false;
}

static const struct predicate *is_known(struct arena *arena, const struct decision *decision, size_t index,
                                        bool value)
{
    if (decision->conditions.items[index].is_always_known)
        return predicate_truth(value);
    return new_state(arena, index, NULL, value ? OP_NOT_EQUAL : OP_EQUAL, STATE_NOT_EVALUATED);
}

/* When the conditions before this one have read the lvalue, and have not called or written since. One that
 * acts is never evaluated by us, so for it "known" means that the program evaluated it. */
static const struct predicate *available_when(struct arena *arena, const struct decision *decision,
                                              size_t index, const struct node *lvalue)
{
    const struct predicate *is_read = predicate_truth(false), *is_assigned = predicate_truth(false);
    for (size_t i = 0; i < index; i++) {
        const struct node *earlier = decision->conditions.items[i].node;
        if (!(earlier->effects & EFFECTS_OF_ACTING)) {
            if (harmless_surely_reads(earlier, lvalue))
                is_read = predicate_binary(arena, is_read, OP_OR, is_known(arena, decision, i, true));
            continue;
        }
        is_read = predicate_binary(arena, is_read, OP_AND, is_known(arena, decision, i, false));
        if (harmless_surely_assigns(earlier, lvalue))
            is_assigned = predicate_binary(arena, is_assigned, OP_OR, is_known(arena, decision, i, true));
    }
    return predicate_binary(arena, is_read, OP_OR, is_assigned);
}

static const struct predicate *harmless_when(struct arena *arena, const struct source *source,
                                             const struct decision *decision, size_t index)
{
    const struct node *node = decision->conditions.items[index].node;
    read_list needs = {0};
    const struct predicate *when =
        predicate_truth(harmless_if(arena, node, &needs) && node_is_repeatable(source, node));
    LIST_EACH (need, needs)
        when = predicate_binary(arena, when, OP_AND, available_when(arena, decision, index, *need));
    return when;
}

const struct decision *decision_new(struct arena *arena, const struct source *source,
                                    const struct dialect *dialect, const struct node *root)
{
    struct decision *decision = ARENA_NEW(arena, struct decision);
    decision->root = root;
    gather(arena, decision, root);
    if (decision->conditions.count > DECISION_MOST_CONDITIONS)
        decision->skip_reason = SKIP_CONDITIONS;
    if (decision->skip_reason != SKIP_NONE)
        return decision;
    decision->looks_ahead = !dialect->checks_memory && !dialect->checks_defined_code;
    for (size_t i = 0; i < decision->conditions.count; i++) {
        struct condition *condition = &decision->conditions.items[i];
        condition->harmless_when =
            i == 0 ? predicate_truth(false) : harmless_when(arena, source, decision, i);
        condition->is_always_known = i == 0 || predicate_is(condition->harmless_when, true);
        if (dialect->checks_threads && !predicate_is(condition->harmless_when, false) &&
            (condition->node->effects & EFFECT_READS_MEMORY))
            decision->looks_ahead = false;
    }
    return decision;
}

const struct predicate *decision_part_is(struct arena *arena, const struct decision *decision,
                                         const struct node *part, bool value)
{
    part = node_core(part);
    if (part->kind == NODE_CONSTANT)
        return predicate_truth(part->is_true == value);
    if (!decision_is_connective(part))
        return decision_condition(decision, part)->is[value];
    if (part->kind == NODE_NOT)
        return decision_part_is(arena, decision, part->children[0], !value);
    const struct predicate *left = decision_part_is(arena, decision, part->children[0], value);
    const struct predicate *right = decision_part_is(arena, decision, part->children[1], value);
    const struct predicate *both =
        predicate_binary(arena, left, (part->operation == OP_AND) == value ? OP_AND : OP_OR, right);
    if (both == left || both == right)
        return both;
    struct predicate *shown = ARENA_NEW(arena, struct predicate);
    *shown = *both;
    shown->node = part;
    shown->state = value ? STATE_TRUE : STATE_FALSE;
    return shown;
}
