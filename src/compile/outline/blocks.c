/* Cuts a function into blocks. One starts wherever ways part or meet, and after a call, which may not return.
 * A way back to the start of a loop is left out, since it leads nowhere new. */
#include "compile/outline/outliner.h"

enum { NO_BLOCK = -1 };

/* A way out of a block, whose target is still to come. With `label`, it stands for all jumps to that. */
struct way {
    int from, decision;
    bool outcome;
    const char *label;
};

typedef LIST(struct way) way_list;

struct label_start {
    const char *name;
    int block;
};

struct open_switch {
    const struct node *test;
    int block;
    bool has_default;
};

struct walk {
    struct outliner *outliner;
    int current;      /* the block that the next statement goes on with, or NO_BLOCK */
    bool has_called;  /* in that block */
    way_list pending; /* without one: the ways that lead to the next statement */
    way_list *breaks, *continues;
    struct open_switch *open_switch;
    way_list jumps; /* a computed one has no label */
    LIST(struct label_start) labels;
};

static void walk_statement(struct walk *walk, const struct node *node, bool is_blocked);

static json_t *block_at(const struct walk *walk, int block)
{
    return json_array_get(walk->outliner->blocks, (size_t)block);
}

static void add_way(const struct walk *walk, way_list *ways, int from, int decision, bool outcome)
{
    if (from != NO_BLOCK)
        LIST_PUSH(walk->outliner->scratch, *ways, (struct way){from, decision, outcome, NULL});
}

static void add_ways(const struct walk *walk, way_list *ways, way_list more)
{
    LIST_EACH (way, more)
        LIST_PUSH(walk->outliner->scratch, *ways, *way);
}

static void connect(struct walk *walk, struct way way, int to)
{
    if (way.label)
        LIST_PUSH(walk->outliner->scratch, walk->labels, (struct label_start){way.label, to});
    else
        outliner_append(block_at(walk, way.from), "next",
                        way.decision == NO_DECISION ? json_integer(to)
                                                    : json_pack("[iib]", to, way.decision, way.outcome));
}

/* Ends the current block. Returns all ways that lead to this point, and leaves none. */
static way_list take_ways(struct walk *walk)
{
    way_list ways = walk->pending;
    add_way(walk, &ways, walk->current, NO_DECISION, true);
    walk->pending = (way_list){0};
    walk->current = NO_BLOCK;
    return ways;
}

/* `counted` is the statement that gets the counter, or NULL. */
static int add_block(struct walk *walk, const struct node *counted)
{
    struct outliner *outliner = walk->outliner;
    json_array_append_new(outliner->blocks, counted ? json_object() : json_pack("{sb}", "uncounted", true));
    if (counted)
        LIST_PUSH(outliner->arena, outliner->outline->counters,
                  (struct counter){outliner->function, counted});
    return (int)json_array_size(outliner->blocks) - 1;
}

/* Code to which no way leads gets no block. */
static void start_block(struct walk *walk, const struct node *counted)
{
    way_list ways = take_ways(walk);
    walk->has_called = false;
    if (ways.count > 0)
        walk->current = add_block(walk, counted);
    LIST_EACH (way, ways)
        connect(walk, *way, walk->current);
}

static void add_line(struct walk *walk, const struct node *node)
{
    struct outliner *outliner = walk->outliner;
    const struct token *tokens = outliner->input->source->tokens.items;
    uint32_t first = node->span.first;
    while (tokens[first].kind == TOKEN_DIRECTIVE && first + 1 < node->span.end)
        first++;
    json_t *block = block_at(walk, walk->current), *lines = json_object_get(block, "lines");
    json_t *line =
        tokens[first].file == outliner->file
            ? json_integer(tokens[first].line)
            : json_pack("[oI]", json_of_text(outliner_file(outliner, first)), (json_int_t)tokens[first].line);
    if (!json_equal(line, json_array_get(lines, json_array_size(lines) - 1)))
        outliner_append(block, "lines", json_incref(line));
    json_decref(line);
}

/* A plain jump after a call gets no counter, which would keep the call from being a tail call. */
static void enter(struct walk *walk, const struct node *node, bool is_blocked)
{
    bool is_jump = node->child_count == 0 && node->kind != NODE_ASSEMBLY;
    if (walk->current == NO_BLOCK || (walk->has_called && !is_jump))
        start_block(walk, is_blocked || node->is_pinned ? NULL : node);
    if (walk->current != NO_BLOCK)
        add_line(walk, node);
}

static void add_jump(struct walk *walk, const struct node *node, int block)
{
    LIST_PUSH(walk->outliner->scratch, walk->jumps, (struct way){block, NO_DECISION, true, node->name});
}

/* If the child of && or || or ?: runs only for one outcome of the first, returns that outcome. */
static bool is_conditional(const struct node *parent, uint32_t index, bool *outcome)
{
    *outcome = parent->kind == NODE_LOGICAL ? parent->operation == OP_AND : index + 1 < parent->child_count;
    return (parent->kind == NODE_LOGICAL || parent->kind == NODE_CHOICE) && index > 0 &&
           (parent->children[index]->effects & EFFECT_CALLS);
}

/* For anything but a statement that is walked. A call that may be skipped gets a block of its own. */
static void add_operations(struct walk *walk, const struct node *node, int block)
{
    struct outliner *outliner = walk->outliner;
    if (block == NO_BLOCK)
        return;
    walk->has_called |= (node->effects & EFFECT_CALLS) || node->kind == NODE_STATEMENTS;
    if (node->kind == NODE_GOTO)
        add_jump(walk, node, block);
    uint32_t first = node->span.first;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct node *child = node->children[i];
        outliner_add_names(outliner, (struct span){first, child->span.first}, block_at(walk, block));
        first = child->span.end;
        bool outcome = false;
        int its_block = is_conditional(node, i, &outcome) ? add_block(walk, NULL) : block;
        if (its_block != block)
            connect(walk, (struct way){block, outliner_add_test(outliner, node->children[0]), outcome, NULL},
                    its_block);
        add_operations(walk, child, its_block);
    }
    outliner_add_names(outliner, (struct span){first, node->span.end}, block_at(walk, block));
    if (node_is_store(node) || node->kind == NODE_DECLARATOR)
        outliner_add_store(outliner, node, block_at(walk, block));
}

static bool is_settled(const struct node *test)
{
    test = node_core(test);
    return test->kind == NODE_CONSTANT && test->has_truth && !test->is_doubtful && !test->is_unsettled;
}

/* Ends the current block with the test, which may be NULL. `ways` has those for false and for true. */
static void part_ways(struct walk *walk, const struct node *test, way_list ways[2])
{
    int block = walk->current;
    const struct node *core = test ? node_core(test) : NULL;
    if (!core || is_settled(core)) {
        add_ways(walk, &ways[!core || core->is_true], take_ways(walk));
        return;
    }
    add_operations(walk, test, block);
    int decision = core->kind == NODE_CONSTANT || block == NO_BLOCK ? NO_DECISION
                                                                    : outliner_add_test(walk->outliner, test);
    add_way(walk, &ways[false], block, decision, false);
    add_way(walk, &ways[true], block, decision, true);
    walk->current = NO_BLOCK;
}

/* Returns the ways out of its end. */
static way_list walk_from(struct walk *walk, way_list ways, const struct node *node, bool is_blocked)
{
    walk->pending = ways;
    if (node)
        walk_statement(walk, node, is_blocked);
    return take_ways(walk);
}

static void walk_if(struct walk *walk, const struct node *node, bool is_blocked)
{
    way_list ways[2] = {0};
    part_ways(walk, node_part(node, ROLE_TEST), ways);
    way_list first = walk_from(walk, ways[true], node_part(node, ROLE_BODY), is_blocked),
             second = walk_from(walk, ways[false], node_part(node, ROLE_ELSE), is_blocked);
    walk->pending = second;
    add_ways(walk, &walk->pending, first);
}

static void walk_loop(struct walk *walk, const struct node *node, bool is_blocked)
{
    const struct node *test = node_part(node, ROLE_TEST), *start = node_part(node, ROLE_START),
                      *step = node_part(node, ROLE_STEP);
    way_list ways[2] = {0}, continues = {0}, *outer_breaks = walk->breaks, *outer_continues = walk->continues;
    if (start)
        add_operations(walk, start, walk->current);
    if (node->kind != NODE_DO)
        part_ways(walk, test, ways);
    walk->breaks = &ways[false];
    walk->continues = &continues;
    /* Macros end with `while (0)`, and should not cost a counter. */
    bool runs_once = node->kind == NODE_DO && is_settled(test) && !node_core(test)->is_true;
    if (!runs_once)
        walk->pending = node->kind == NODE_DO ? take_ways(walk) : ways[true];
    walk_statement(walk, node_part(node, ROLE_BODY), is_blocked);
    walk->breaks = outer_breaks;
    walk->continues = outer_continues;
    if (runs_once && ways[false].count + continues.count == 0)
        return;
    walk->pending = take_ways(walk);
    add_ways(walk, &walk->pending, continues);
    if (step ? step->effects & EFFECT_CALLS : node->kind == NODE_DO && !runs_once)
        start_block(walk, NULL);
    if (step)
        add_operations(walk, step, walk->current);
    if (node->kind == NODE_DO)
        part_ways(walk, test, ways);
    take_ways(walk);
    walk->pending = ways[false];
}

static void add_case(struct walk *walk, const struct node *label)
{
    const struct open_switch *open = walk->open_switch;
    walk->pending = take_ways(walk);
    if (open && open->block != NO_BLOCK)
        add_way(walk, &walk->pending, open->block, outliner_add_case(walk->outliner, open->test, label),
                true);
}

static void walk_switch(struct walk *walk, const struct node *node, bool is_blocked)
{
    struct open_switch open = {node_part(node, ROLE_TEST), walk->current, false}, *outer = walk->open_switch;
    way_list breaks = {0}, *outer_breaks = walk->breaks;
    add_operations(walk, open.test, walk->current);
    walk->current = NO_BLOCK;
    walk->open_switch = &open;
    walk->breaks = &breaks;
    walk->pending = walk_from(walk, (way_list){0}, node_part(node, ROLE_BODY), is_blocked);
    add_ways(walk, &walk->pending, breaks);
    if (!open.has_default)
        add_case(walk, node);
    walk->open_switch = outer;
    walk->breaks = outer_breaks;
}

static void walk_label(struct walk *walk, const struct node *node)
{
    if (node->kind == NODE_LABEL) {
        walk->pending = take_ways(walk);
        LIST_PUSH(walk->outliner->scratch, walk->pending, (struct way){.label = node->name});
        return;
    }
    if (node->kind == NODE_DEFAULT && walk->open_switch)
        walk->open_switch->has_default = true;
    add_case(walk, node);
}

static void leave(struct walk *walk)
{
    if (walk->current != NO_BLOCK)
        json_object_set_new(block_at(walk, walk->current), "returns", json_true());
}

static void walk_simple(struct walk *walk, const struct node *node)
{
    add_operations(walk, node, walk->current);
    const struct node *call = node->kind == NODE_EXPRESSION_STATEMENT ? node_core(node->children[0]) : node;
    way_list *target = node->kind == NODE_BREAK      ? walk->breaks
                       : node->kind == NODE_CONTINUE ? walk->continues
                                                     : NULL;
    if (node->kind == NODE_RETURN)
        leave(walk);
    if (node->kind == NODE_RETURN && node->child_count > 0)
        outliner_add_result(walk->outliner, node->children[0], block_at(walk, walk->current));
    if (target)
        add_ways(walk, target, take_ways(walk));
    if (node->kind == NODE_RETURN || node->kind == NODE_GOTO ||
        (call->kind == NODE_CALL && call->never_returns))
        take_ways(walk);
}

static void walk_statement(struct walk *walk, const struct node *node, bool is_blocked)
{
    is_blocked |= node->skip_reason != SKIP_NONE;
    bool is_label = node->kind == NODE_CASE || node->kind == NODE_DEFAULT || node->kind == NODE_LABEL;
    if (is_label)
        walk_label(walk, node);
    if (is_label || node->kind == NODE_BLOCK) {
        for (uint32_t i = 0; i < node->child_count; i++)
            if (!node_is_expression(node->children[i]))
                walk_statement(walk, node->children[i], is_blocked);
        return;
    }
    if (node_runs_code(node))
        enter(walk, node, is_blocked);
    if (node->kind == NODE_IF)
        walk_if(walk, node, is_blocked);
    else if (node->kind == NODE_WHILE || node->kind == NODE_DO || node->kind == NODE_FOR)
        walk_loop(walk, node, is_blocked);
    else if (node->kind == NODE_SWITCH)
        walk_switch(walk, node, is_blocked);
    else if (walk->current != NO_BLOCK)
        walk_simple(walk, node);
    else /* a static table may name functions */
        outliner_add_names(walk->outliner, node->span, block_at(walk, 0));
}

/* Computed jumps meet in one block, since each may go to any label. */
static void connect_jumps(struct walk *walk)
{
    int dispatch = NO_BLOCK;
    LIST_EACH (jump, walk->jumps) {
        struct way way = {jump->from, NO_DECISION, true, NULL};
        if (!jump->label) {
            dispatch = dispatch == NO_BLOCK ? add_block(walk, NULL) : dispatch;
            connect(walk, way, dispatch);
            continue;
        }
        LIST_EACH (label, walk->labels)
            if (string_equals(label->name, jump->label))
                connect(walk, way, label->block);
    }
    for (size_t i = 0; i < walk->labels.count && dispatch != NO_BLOCK; i++)
        connect(walk, (struct way){dispatch, NO_DECISION, true, NULL}, walk->labels.items[i].block);
}

void outliner_walk(struct outliner *outliner)
{
    struct walk walk = {.outliner = outliner};
    walk.current = add_block(&walk, outliner->function->body);
    walk_statement(&walk, outliner->function->body, false);
    if (walk.current == NO_BLOCK)
        start_block(&walk, NULL);
    leave(&walk);
    connect_jumps(&walk);
}
