/* Statements: where control goes. */
#include "compile/prune/walk.h"

#include <string.h>

/* More cases than this give a guard too large to be kept. */
enum { MOST_CASES = 64 };

/* Each goto is checked against every label of its name. Nothing is known at those past this many. */
enum { MOST_NAMESAKES = 8 };

struct switch_entry {
    struct path path;
    struct term *value;   /* NULL if nothing can be said of it */
    struct term *matches; /* that it has one of the cases' values */
    bool has_default;
};

struct label_entry {
    struct path from_above;
    LIST(struct head *) heads; /* that the pass is past; several labels of one name need __label__ */
};

static void walk_part(struct walk *walk, const struct node *node, enum node_role role, struct path *path)
{
    const struct node *part = node_part(node, role);
    if (part && node_is_expression(part))
        walk_expression(walk, part, path);
    else if (part)
        walk_statement(walk, part, path);
}

static void jump(struct walk *walk, struct path *target, struct path *path, const struct node *from)
{
    if (target)
        path_merge(walk, target, path, from);
    *path = (struct path){0};
}

static void walk_if(struct walk *walk, const struct node *node, struct path *path)
{
    struct path if_false;
    walk_test(walk, node->children[0], path, &if_false);
    walk_part(walk, node, ROLE_BODY, path);
    walk_part(walk, node, ROLE_ELSE, &if_false);
    path_merge(walk, path, &if_false, node);
}

static void walk_loop_test(struct walk *walk, const struct node *loop, struct path *path, struct path *after)
{
    const struct node *test = node_part(loop, ROLE_TEST);
    struct path if_false = {0};
    if (test)
        walk_test(walk, test, path, &if_false);
    path_merge(walk, after, &if_false, loop);
}

static void walk_loop(struct walk *walk, const struct node *loop, struct path *path)
{
    struct path after = {0}, continued = {0};
    walk_part(walk, loop, ROLE_START, path);
    struct head *head = head_of(walk, loop);
    head_enter(walk, head, path);
    if (loop->kind != NODE_DO)
        walk_loop_test(walk, loop, path, &after);
    struct jump_targets outer = walk->targets;
    walk->targets = (struct jump_targets){&after, &continued, outer.in_switch};
    walk_part(walk, loop, ROLE_BODY, path);
    walk->targets = outer;
    path_merge(walk, path, &continued, loop);
    walk_part(walk, loop, ROLE_STEP, path);
    if (loop->kind == NODE_DO)
        walk_loop_test(walk, loop, path, &after);
    head_jump_back(walk, head, path, loop);
    *path = after;
}

/* NULL if it is not known when the case matches. */
static struct term *matches_case(struct walk *walk, struct term *value, const struct node *node)
{
    struct terms *terms = &walk->facts.terms;
    if (!value || node->kind != NODE_CASE || !node->has_value)
        return NULL;
    return term_apply(terms, value, OP_EQUAL, term_constant(terms, value->sort, node->value));
}

/* Some may be left out, so only its negation is a guard. */
static void add_cases(struct walk *walk, struct switch_entry *entry, const struct node *node, unsigned *count)
{
    struct term *matches = matches_case(walk, entry->value, node);
    if (matches && (*count)++ < MOST_CASES)
        entry->matches = term_apply(&walk->facts.terms, entry->matches, OP_OR, matches);
    for (uint32_t i = 0; i < node->child_count && *count < MOST_CASES; i++)
        if (node->children[i]->kind != NODE_SWITCH && !node_is_expression(node->children[i]))
            add_cases(walk, entry, node->children[i], count);
}

static void walk_switch(struct walk *walk, const struct node *node, struct path *path)
{
    struct term *value = walk_expression(walk, node->children[0], path);
    bool is_usable = value && !value->is_tainted && value->sort.bits >= 32;
    struct switch_entry entry = {*path, is_usable ? value : NULL, term_truth(&walk->facts.terms, false),
                                 false};
    add_cases(walk, &entry, node_part(node, ROLE_BODY), &(unsigned){0});
    struct path after = {0};
    struct jump_targets outer = walk->targets;
    walk->targets = (struct jump_targets){&after, outer.after_continue, &entry};
    *path = (struct path){0};
    walk_part(walk, node, ROLE_BODY, path);
    walk->targets = outer;
    path_merge(walk, path, &after, node);
    if (!entry.has_default)
        path_merge(walk, path, &entry.path, node);
}

static bool is_case(const struct node *node)
{
    return node && (node->kind == NODE_CASE || node->kind == NODE_DEFAULT);
}

/* Takes the cases that follow each other as one, so that their statement has one guard. */
static void walk_cases(struct walk *walk, const struct node *first, struct path *path)
{
    struct terms *terms = &walk->facts.terms;
    struct switch_entry *entry = walk->targets.in_switch;
    struct term *any = term_truth(terms, false);
    const struct node *node = first;
    for (; is_case(node); node = node_part(node, ROLE_BODY)) {
        struct term *matches = node->kind == NODE_DEFAULT ? term_is(terms, entry->matches, false)
                                                          : matches_case(walk, entry->value, node);
        any = term_apply(terms, any, OP_OR, matches ? matches : term_truth(terms, true));
        entry->has_default |= node->kind == NODE_DEFAULT;
    }
    struct path entering = entry->path;
    path_assume(walk, &entering, any, first, true);
    path_merge(walk, path, &entering, first);
    if (node)
        walk_statement(walk, node, path);
}

static struct label_entry *label_named(struct walk *walk, const char *name)
{
    return map_slot(&walk->labels, name, strlen(name), sizeof(struct label_entry));
}

static void walk_label(struct walk *walk, const struct node *node, struct path *path)
{
    struct label_entry *label = label_named(walk, node->name);
    path_merge(walk, path, &label->from_above, node);
    if (walk->function->has_hidden_jumps || label->heads.count == MOST_NAMESAKES) {
        *path = path_from_anywhere(walk);
    } else {
        struct head *head = head_of(walk, node);
        LIST_PUSH(walk->facts.terms.arena, label->heads, head);
        head_enter(walk, head, path);
    }
    walk_part(walk, node, ROLE_BODY, path);
}

static void walk_goto(struct walk *walk, const struct node *node, struct path *path)
{
    walk_children(walk, node, path);
    struct label_entry *label = node->name ? label_named(walk, node->name) : NULL;
    if (label)
        LIST_EACH (head, label->heads)
            head_jump_back(walk, *head, path, node);
    jump(walk, label ? &label->from_above : NULL, path, node);
}

static void walk_declarator(struct walk *walk, const struct node *node, struct path *path)
{
    const struct local *local = locals_named(&walk->locals, node);
    const struct node *initialiser = node_part(node, ROLE_VALUE);
    if (local)
        path_bind(walk, path, (struct binding){.local = local});
    walk_children(walk, node, path);
    struct term *value = initialiser ? walk->observations[initialiser->number].converted : NULL;
    if (local && value && sort_equals(value->sort, sort_of(local->type)))
        path_bind(walk, path, (struct binding){local, value, node});
}

void walk_statement(struct walk *walk, const struct node *node, struct path *path)
{
    walk_observe(walk, node, path);
    switch (node->kind) {
    case NODE_IF:
        walk_if(walk, node, path);
        break;
    case NODE_WHILE:
    case NODE_DO:
    case NODE_FOR:
        walk_loop(walk, node, path);
        break;
    case NODE_SWITCH:
        walk_switch(walk, node, path);
        break;
    case NODE_CASE:
    case NODE_DEFAULT:
        walk_cases(walk, node, path);
        break;
    case NODE_LABEL:
        walk_label(walk, node, path);
        break;
    case NODE_GOTO:
        walk_goto(walk, node, path);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        jump(walk, node->kind == NODE_BREAK ? walk->targets.after_break : walk->targets.after_continue, path,
             node);
        break;
    case NODE_DECLARATOR:
        walk_declarator(walk, node, path);
        break;
    default:
        walk_children(walk, node, path);
        if (node->kind == NODE_RETURN)
            jump(walk, NULL, path, node);
    }
}
