#include "compile/prune/locals.h"

#include <string.h>

/* The first bounds the cost of copying a state, and the second that of looking for conflicts. */
enum { MOST_SLOTS = 256, MOST_COMPARED_TOKENS = 2000 };

struct search {
    const struct source *source;
    struct locals locals;
    bool follows_none;
};

static struct local *local_of(const struct locals *locals, const struct node *node)
{
    bool is_name = node->kind == NODE_VARIABLE || node->kind == NODE_DECLARATOR;
    return is_name && node->variable->is_local ? &locals->by_index[node->variable->index] : NULL;
}

const struct local *locals_named(const struct locals *locals, const struct node *node)
{
    const struct local *local = local_of(locals, node_without_parentheses(node));
    return local && local->is_followed ? local : NULL;
}

bool locals_are_unordered_in(const struct node *node)
{
    if (node->kind == NODE_LOGICAL || node->kind == NODE_COMMA || node->kind == NODE_CHOICE)
        return false;
    return node->child_count > 1 &&
           (node_is_expression(node) || node->kind == NODE_DECLARATOR || node->kind == NODE_ASSEMBLY);
}

static bool mentions(const struct node *node, const struct variable *variable)
{
    /* A statement expression may jump away before or after its sibling's write. */
    bool does = node->kind == NODE_STATEMENTS || (node->kind == NODE_VARIABLE && node->variable == variable);
    for (uint32_t i = 0; i < node->child_count && !does; i++)
        does = mentions(node->children[i], variable);
    return does;
}

/* An initialiser may be overridden by a later one, and a builtin need not evaluate its arguments. */
static bool may_skip_children(const struct node *node)
{
    const struct node *callee = node->kind == NODE_CALL ? node->children[0] : NULL;
    return node->kind == NODE_OPAQUE || node->kind == NODE_INITIALISER ||
           (node->kind == NODE_SELECTION && node->child_count > 1) ||
           (callee && callee->kind == NODE_FUNCTION && string_starts_with(callee->name, "__builtin_"));
}

static bool is_ordered(const struct node *store, const struct variable *variable)
{
    for (const struct node *node = store; node->parent; node = node->parent) {
        const struct node *parent = node->parent;
        if (may_skip_children(parent))
            return false;
        if (!locals_are_unordered_in(parent))
            continue;
        if (parent->span.end - parent->span.first > MOST_COMPARED_TOKENS)
            return false;
        for (uint32_t i = 0; i < parent->child_count; i++)
            if (parent->children[i] != node && mentions(parent->children[i], variable))
                return false;
    }
    return true;
}

/* The tree lacks some sizes of variable-length arrays, as in `typeof(int[n++]) a`. */
static bool hides_effect(const struct source *source, const struct node *node)
{
    uint32_t depth = 0, child = 0;
    bool is_after_typeof = false;
    for (uint32_t i = node->span.first; i < node->span.end; i++) {
        if (child < node->child_count && i >= node->children[child]->span.first) {
            i = node->children[child++]->span.end - 1;
            continue;
        }
        const struct token *token = &source->tokens.items[i];
        const char *text = source->text.bytes + token->offset;
        is_after_typeof |=
            token->kind == TOKEN_WORD && string_starts_with(text + strspn(text, "_"), "typeof");
        if (token->kind != TOKEN_PUNCTUATION)
            continue;
        depth += *text == '[' || (*text == '(' && is_after_typeof);
        depth -= (*text == ']' || (*text == ')' && is_after_typeof)) && depth > 0;
        if (depth > 0 &&
            (*text == '=' || *text == '&' || ((*text == '+' || *text == '-') && text[1] == *text)))
            return true;
    }
    return false;
}

/* Another thread, a longjmp or a block may change any local. */
static bool defeats_following(const struct source *source, const struct node *node)
{
    bool has_type_name = node->kind == NODE_DECLARATION || node->kind == NODE_DECLARATOR ||
                         node->kind == NODE_CAST || node->kind == NODE_LITERAL || node->kind == NODE_OPAQUE;
    return node->is_parallel || node->skip_reason == SKIP_OPENMP || (node->effects & EFFECT_RETURNS_TWICE) ||
           (node->kind == NODE_OPAQUE && source_token_is(source, node->span.first, "^")) ||
           (has_type_name && hides_effect(source, node));
}

static void qualify(struct search *search, const struct node *node)
{
    search->follows_none |= defeats_following(search->source, node);
    struct local *local = local_of(&search->locals, node);
    if (local && node->kind == NODE_VARIABLE) {
        local->type = node->type;
        local->is_parameter = node->variable->is_parameter;
        local->is_disqualified |= node->variable->is_escaped || node->is_volatile;
    }
    if (node->kind == NODE_ASSIGNMENT || node->kind == NODE_INCREMENT) {
        const struct node *target = node_without_parentheses(node->children[0]);
        local = local_of(&search->locals, target);
        if (local && !local->is_disqualified)
            local->is_disqualified = !is_ordered(node, target->variable);
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        qualify(search, node->children[i]);
}

static void give_slot(struct locals *locals, struct local *local, struct span scope, uint32_t *used)
{
    if (local->is_disqualified || sort_of(local->type).bits == 0 || *used == MOST_SLOTS)
        return;
    local->is_followed = true;
    local->scope = scope;
    local->slot = (*used)++;
    locals->slot_count = *used > locals->slot_count ? *used : locals->slot_count;
}

static void give_slots(struct locals *locals, const struct node *node, struct span scope, uint32_t *used)
{
    bool is_scope = node->kind == NODE_BLOCK || node->kind == NODE_FOR;
    uint32_t used_outside = *used;
    struct local *local = node->kind == NODE_DECLARATOR ? local_of(locals, node) : NULL;
    if (local)
        give_slot(locals, local, (struct span){node->span.first, scope.end}, used);
    for (uint32_t i = 0; i < node->child_count; i++)
        give_slots(locals, node->children[i], is_scope ? node->span : scope, used);
    /* The statement expressions of one expression may be alive together. */
    if (is_scope && !(node->parent && node->parent->kind == NODE_STATEMENTS))
        *used = used_outside;
}

struct locals locals_find(struct arena *arena, const struct source *source, const struct function *function)
{
    struct search search = {
        source, {.by_index = ARENA_ARRAY(arena, struct local, function->local_count)}, false};
    qualify(&search, function->body);
    const struct node parameters = {.span = {function->span.first, function->body->span.first}};
    if (search.follows_none || hides_effect(source, &parameters))
        return search.locals;
    uint32_t used = 0;
    for (uint32_t i = 0; i < function->local_count; i++)
        if (search.locals.by_index[i].is_parameter)
            give_slot(&search.locals, &search.locals.by_index[i], function->span, &used);
    give_slots(&search.locals, function->body, function->span, &used);
    return search.locals;
}
