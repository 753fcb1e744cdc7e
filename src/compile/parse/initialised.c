#include "compile/parse/initialised.h"

#include <string.h>

/* Locals past this many are never taken for initialised, which bounds the size of a set. */
enum { MOST_LOCALS = 4096 };

/* A set has a bit for each local that surely has a value. In unreachable code all bits are set. */
typedef uint64_t *local_set;

struct jump_targets {
    local_set after_break, after_continue, at_switch;
    bool *has_default;
};

struct flow {
    struct arena *arena;
    size_t words;
    bool has_hidden_jumps;
    struct map loop_heads, labels; /* what holds on all edges found so far into such a place */
    bool has_changed;
    struct jump_targets targets;
    local_set if_skipped; /* inside an operand that && or || may skip: what holds even then */
};

static void visit(struct flow *flow, struct node *node, local_set set);

static void fill(const struct flow *flow, local_set set, int byte)
{
    memset(set, byte, flow->words * sizeof *set);
}

static local_set unreachable(struct flow *flow)
{
    local_set set = ARENA_ARRAY(flow->arena, uint64_t, flow->words);
    fill(flow, set, 0xff);
    return set;
}

static void assign(const struct flow *flow, local_set set, const uint64_t *other)
{
    memcpy(set, other, flow->words * sizeof *set);
}

static local_set copy(struct flow *flow, const uint64_t *set)
{
    local_set result = ARENA_ARRAY(flow->arena, uint64_t, flow->words);
    assign(flow, result, set);
    return result;
}

/* Returns whether `set` lost a member. */
static bool meet(const struct flow *flow, local_set set, const uint64_t *other)
{
    bool has_changed = false;
    for (size_t i = 0; i < flow->words; i++) {
        has_changed |= (set[i] & ~other[i]) != 0;
        set[i] &= other[i];
    }
    return has_changed;
}

static bool is_tracked(const struct variable *variable)
{
    return variable->is_local && variable->index < MOST_LOCALS;
}

static void record(local_set set, const struct variable *variable, bool has_value)
{
    if (!is_tracked(variable))
        return;
    uint64_t bit = UINT64_C(1) << (variable->index % 64);
    set[variable->index / 64] =
        has_value ? set[variable->index / 64] | bit : set[variable->index / 64] & ~bit;
}

/* Adds an edge into a place that the walk may already have passed, and returns what holds there. */
static local_set add_edge(struct flow *flow, struct map *places, const void *key, size_t size,
                          const uint64_t *set)
{
    local_set *place = (local_set *)map_slot(places, key, size, sizeof *place);
    if (!*place)
        *place = copy(flow, set);
    else
        flow->has_changed |= meet(flow, *place, set);
    return *place;
}

static void jump(struct flow *flow, local_set target, local_set set)
{
    if (target)
        meet(flow, target, set);
    fill(flow, set, 0xff);
}

/* Leaves in `set` what holds if the test is true, and returns what holds if it is false. */
static local_set visit_test(struct flow *flow, struct node *node, local_set set)
{
    if (node->kind == NODE_PARENTHESES || node->kind == NODE_EXPECT)
        return visit_test(flow, node->children[0], set);
    if (node->kind == NODE_NOT) {
        local_set if_true = visit_test(flow, node->children[0], set), if_false = copy(flow, set);
        assign(flow, set, if_true);
        return if_false;
    }
    if (node->kind != NODE_LOGICAL) {
        visit(flow, node, set);
        local_set if_false = copy(flow, set);
        if (node->kind == NODE_CONSTANT && node->has_truth)
            fill(flow, node->is_true ? if_false : set, 0xff);
        return if_false;
    }
    local_set left_false = visit_test(flow, node->children[0], set), outer = flow->if_skipped,
              if_false = NULL;
    if (!outer) {
        flow->if_skipped = copy(flow, set);
        meet(flow, flow->if_skipped, left_false);
    }
    if (node->operation == OP_AND) {
        if_false = visit_test(flow, node->children[1], set);
        meet(flow, if_false, left_false);
    } else {
        if_false = visit_test(flow, node->children[1], left_false);
        meet(flow, set, left_false);
    }
    flow->if_skipped = outer;
    return if_false;
}

static void visit_part(struct flow *flow, const struct node *node, enum node_role role, local_set set)
{
    struct node *part = node_part(node, role);
    if (part)
        visit(flow, part, set);
}

static void visit_branches(struct flow *flow, const struct node *node, local_set set)
{
    local_set if_false = visit_test(flow, node->children[0], set);
    visit_part(flow, node, ROLE_BODY, set);
    visit_part(flow, node, ROLE_ELSE, if_false);
    meet(flow, set, if_false);
}

static void visit_loop(struct flow *flow, const struct node *loop, local_set set)
{
    visit_part(flow, loop, ROLE_START, set);
    uintptr_t key = (uintptr_t)loop;
    assign(flow, set, add_edge(flow, &flow->loop_heads, &key, sizeof key, set));
    struct node *test = node_part(loop, ROLE_TEST);
    local_set after = test && loop->kind != NODE_DO ? visit_test(flow, test, set) : unreachable(flow);

    struct jump_targets outer = flow->targets;
    flow->targets.after_break = after;
    flow->targets.after_continue = unreachable(flow);
    visit_part(flow, loop, ROLE_BODY, set);
    meet(flow, set, flow->targets.after_continue);
    flow->targets = outer;

    visit_part(flow, loop, ROLE_STEP, set);
    if (test && loop->kind == NODE_DO)
        meet(flow, after, visit_test(flow, test, set));
    add_edge(flow, &flow->loop_heads, &key, sizeof key, set);
    assign(flow, set, after);
}

static void visit_switch(struct flow *flow, const struct node *node, local_set set)
{
    visit_part(flow, node, ROLE_TEST, set);
    bool has_default = false;
    struct jump_targets outer = flow->targets;
    flow->targets =
        (struct jump_targets){unreachable(flow), outer.after_continue, copy(flow, set), &has_default};
    fill(flow, set, 0xff);
    visit_part(flow, node, ROLE_BODY, set);
    meet(flow, set, flow->targets.after_break);
    if (!has_default)
        meet(flow, set, flow->targets.at_switch);
    flow->targets = outer;
}

/* What changes when control arrives at the node, before its children are evaluated. */
static void enter(struct flow *flow, struct node *node, local_set set)
{
    if ((node->kind == NODE_CASE || node->kind == NODE_DEFAULT) && flow->targets.at_switch) {
        meet(flow, set, flow->targets.at_switch);
        *flow->targets.has_default |= node->kind == NODE_DEFAULT;
    } else if (node->kind == NODE_LABEL && flow->has_hidden_jumps) {
        fill(flow, set, 0);
    } else if (node->kind == NODE_LABEL) {
        assign(flow, set, add_edge(flow, &flow->labels, node->name, strlen(node->name), set));
    } else if (node->kind == NODE_DECLARATOR) {
        record(set, node->variable, false);
    } else if (node->kind == NODE_VARIABLE && is_tracked(node->variable)) {
        const uint64_t *known = flow->if_skipped ? flow->if_skipped : set;
        node->is_initialised = (known[node->variable->index / 64] >> (node->variable->index % 64)) & 1;
    }
}

static void leave(struct flow *flow, const struct node *node, local_set set)
{
    if (node->kind == NODE_DECLARATOR && node_part(node, ROLE_VALUE)) {
        record(set, node->variable, true);
    } else if (node->kind == NODE_ASSIGNMENT && node->operation == OP_NONE) {
        const struct node *target = node_without_parentheses(node->children[0]);
        if (target->kind == NODE_VARIABLE)
            record(set, target->variable, true);
    } else if (node->kind == NODE_GOTO || node->kind == NODE_RETURN) {
        if (node->kind == NODE_GOTO && node->name)
            add_edge(flow, &flow->labels, node->name, strlen(node->name), set);
        jump(flow, NULL, set);
    } else if (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) {
        jump(flow, node->kind == NODE_BREAK ? flow->targets.after_break : flow->targets.after_continue, set);
    }
}

static void visit(struct flow *flow, struct node *node, local_set set)
{
    if (node->kind == NODE_LOGICAL) {
        meet(flow, set, visit_test(flow, node, set));
    } else if (node->kind == NODE_IF || node->kind == NODE_CHOICE) {
        visit_branches(flow, node, set);
    } else if (node->kind == NODE_WHILE || node->kind == NODE_DO || node->kind == NODE_FOR) {
        visit_loop(flow, node, set);
    } else if (node->kind == NODE_SWITCH) {
        visit_switch(flow, node, set);
    } else {
        local_set if_skipped = flow->if_skipped;
        if (node->kind == NODE_STATEMENTS)
            flow->if_skipped = NULL;
        enter(flow, node, set);
        for (uint32_t i = 0; i < node->child_count; i++) {
            struct node *child = node->children[i];
            visit(flow, child, child->skip_reason == SKIP_CONSTRUCT ? copy(flow, set) : set);
        }
        leave(flow, node, set);
        flow->if_skipped = if_skipped;
    }
}

void initialised_find(struct arena *scratch, const struct function *function)
{
    uint32_t locals = function->local_count < MOST_LOCALS ? function->local_count : MOST_LOCALS;
    struct flow flow = {.arena = scratch,
                        .words = locals / 64 + 1,
                        .has_hidden_jumps = function->has_hidden_jumps,
                        .loop_heads.arena = scratch,
                        .labels.arena = scratch};
    do {
        flow.has_changed = false;
        visit(&flow, function->body, ARENA_ARRAY(scratch, uint64_t, flow.words));
    } while (flow.has_changed);
}
