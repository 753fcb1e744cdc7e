#include "compile/criteria/uses.h"

#include <string.h>

#define ARGUMENT(number) (1U << (number))

/* A size may go through this many locals, in whatever order they stand. */
enum { MOST_PASSES = 4 };

/* Projects wrap the first kind, as in xmlMalloc or zmemcpy, so any name that holds one counts. */
static const struct {
    const char *name;
    bool is_part;
    unsigned lengths;
} callees[] = {
    {"alloc", true, ~0U},
    {"memalign", true, ~0U},
    {"memcpy", true, ARGUMENT(3)},
    {"mempcpy", true, ARGUMENT(3)},
    {"memmove", true, ARGUMENT(3)},
    {"memset", true, ARGUMENT(3)},
    {"memcmp", true, ARGUMENT(3)},
    {"memchr", true, ARGUMENT(3)},
    {"strncpy", true, ARGUMENT(3)},
    {"strncat", true, ARGUMENT(3)},
    {"strncmp", true, ARGUMENT(3)},
    {"strlcpy", true, ARGUMENT(3)},
    {"strlcat", true, ARGUMENT(3)},
    {"strndup", true, ARGUMENT(2)},
    {"snprintf", true, ARGUMENT(2)},
    {"bcopy", false, ARGUMENT(3)},
    {"bzero", false, ARGUMENT(2)},
    {"fgets", false, ARGUMENT(2)},
    {"fread", false, ARGUMENT(2) | ARGUMENT(3)},
    {"fwrite", false, ARGUMENT(2) | ARGUMENT(3)},
    {"read", false, ARGUMENT(3)},
    {"write", false, ARGUMENT(3)},
    {"recv", false, ARGUMENT(3)},
    {"send", false, ARGUMENT(3)},
};

bool uses_is_integer(const struct node *node)
{
    bool is_truth = node->kind == NODE_LOGICAL || node->kind == NODE_NOT || node_is_comparison(node);
    bool passes_on = node->kind == NODE_PARENTHESES || node->kind == NODE_COMMA;
    return node_is_expression(node) && node->kind != NODE_CONSTANT && !is_truth && !passes_on &&
           (node->is_read || !node_is_lvalue(node)) && node->type.kind != TYPE_BOOL &&
           (type_is_integer(node->type) || node->type.kind == TYPE_ODD_INTEGER);
}

/* The outermost of the parentheses and commas that yield the node's value. */
static const struct node *shell_of(const struct node *node)
{
    while (node->parent->kind == NODE_PARENTHESES ||
           (node->parent->kind == NODE_COMMA && node->parent->children[1] == node))
        node = node->parent;
    return node;
}

/* The last word of what is called, which names a pointer to a function as well. */
static unsigned lengths_of_call(const struct source *source, const struct node *call)
{
    enum { LONGEST_NAME = 127 };
    struct span span = call->children[0]->span;
    while (span.end > span.first + 1 && source_token_is(source, span.end - 1, ")"))
        span.end--;
    const struct token *token = &source->tokens.items[span.end - 1];
    char name[LONGEST_NAME + 1] = {0};
    memcpy(name, source->text.bytes + token->offset,
           token->length < LONGEST_NAME ? token->length : LONGEST_NAME);
    for (size_t i = 0; i < COUNT_OF(callees); i++)
        if (callees[i].is_part ? strcasestr(name, callees[i].name) != NULL
                               : string_equals(name, callees[i].name))
            return callees[i].lengths;
    return 0;
}

bool uses_is_length(const struct uses *uses, const struct node *node)
{
    enum { MOST_ARGUMENTS = 16 };
    const struct node *shell = shell_of(node), *parent = shell->parent;
    for (uint32_t i = 1; parent->kind == NODE_CALL && i < parent->child_count && i <= MOST_ARGUMENTS; i++)
        if (parent->children[i] == shell)
            return (lengths_of_call(uses->source, parent) & ARGUMENT(i)) != 0;
    return parent->kind == NODE_DECLARATOR && shell->role != ROLE_VALUE;
}

uint32_t uses_array_size(const struct node *node)
{
    const struct node *shell = shell_of(node), *parent = shell->parent;
    return parent->kind == NODE_ELEMENT ? parent->children[parent->children[0] == shell]->elements : 0;
}

static bool is_index(const struct node *shell)
{
    const struct node *parent = shell->parent;
    return parent->kind == NODE_ELEMENT ||
           (parent->type.kind == TYPE_POINTER &&
            (parent->operation == OP_ADD || parent->operation == OP_SUBTRACT));
}

static bool is_scaling(enum operation operation)
{
    return operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_MULTIPLY ||
           operation == OP_SHIFT_LEFT;
}

static bool carries_operands(const struct node *node)
{
    if (!type_is_integer(node->type) || node->child_count == 0 ||
        !type_is_integer(node->children[node->child_count - 1]->converted))
        return false;
    return node->kind == NODE_CAST || node->kind == NODE_CHOICE ||
           (node->kind == NODE_BINARY && is_scaling(node->operation));
}

/* The largest expression that the node's value goes into. */
static const struct node *whole_of(const struct node *node)
{
    node = shell_of(node);
    while (carries_operands(node->parent) && node->role != ROLE_TEST)
        node = shell_of(node->parent);
    return node;
}

bool uses_is_source(const struct uses *uses, const struct node *node)
{
    if (carries_operands(node))
        return false;
    const struct node *whole = whole_of(node);
    return is_index(whole) || uses_is_length(uses, whole);
}

static bool stores_size(const struct uses *uses, const struct node *node)
{
    const struct node *target = node_is_store(node) ? node_without_parentheses(node->children[0]) : node;
    bool is_variable = target->kind == NODE_DECLARATOR || (target != node && target->kind == NODE_VARIABLE);
    return is_variable && (node->operation == OP_NONE || is_scaling(node->operation)) &&
           target->variable->is_local && uses->is_size[target->variable->index];
}

static bool feeds_length(const struct uses *uses, const struct node *node)
{
    const struct node *whole = whole_of(node);
    return stores_size(uses, node) || stores_size(uses, whole->parent) || uses_is_length(uses, whole);
}

/* Backwards, since values mostly flow forwards. Returns whether it has found a new one. */
static bool find_sizes(struct uses *uses, const struct node *node)
{
    bool is_new = node->kind == NODE_VARIABLE && node->variable->is_local && uses_is_integer(node) &&
                  !uses->is_size[node->variable->index] && feeds_length(uses, node);
    if (is_new)
        uses->is_size[node->variable->index] = true;
    for (uint32_t i = node->child_count; i-- > 0;)
        is_new |= find_sizes(uses, node->children[i]);
    return is_new;
}

bool uses_feeds_length(struct uses *uses, const struct node *node)
{
    if (!uses->is_size) {
        uses->is_size = ARENA_ARRAY(uses->arena, bool, uses->function->local_count + 1);
        for (int pass = 0; pass < MOST_PASSES && find_sizes(uses, uses->function->body);)
            pass++;
    }
    return feeds_length(uses, node);
}

bool uses_is_narrowed(const struct node *node, struct type *narrower)
{
    const struct node *shell = shell_of(node), *parent = shell->parent;
    bool is_assigned = parent->kind == NODE_ASSIGNMENT && parent->operation == OP_NONE;
    *narrower = parent->kind == NODE_CAST ? parent->type
                : is_assigned             ? node_without_parentheses(parent->children[0])->type
                                          : shell->converted;
    return type_is_integer(*narrower) && narrower->kind != TYPE_BOOL && narrower->bits < node->type.bits &&
           narrower->bits <= 64;
}
