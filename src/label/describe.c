#include "label/describe.h"

#include <inttypes.h>

enum { LONGEST_EXPRESSION_BYTES = 160 };

/* Shifts and && get parentheses more often than C needs, as people write them. */
enum binding { BINDS_LOOSELY, BINDS_OR, BINDS_AND, BINDS_COMPARISON, BINDS_SUM, BINDS_PRODUCT, BINDS_PREFIX };

struct describer {
    const struct source *source;
    struct text text;
};

static enum binding binding_of_operation(enum operation operation)
{
    if (operation == OP_ADD || operation == OP_SUBTRACT)
        return BINDS_SUM;
    if (operation == OP_MULTIPLY || operation == OP_DIVIDE || operation == OP_REMAINDER)
        return BINDS_PRODUCT;
    if (operation == OP_AND || operation == OP_OR)
        return operation == OP_AND ? BINDS_AND : BINDS_OR;
    return operation_is_comparison(operation) ? BINDS_COMPARISON : BINDS_LOOSELY;
}

static enum binding binding_of_node(const struct node *node)
{
    if (node->kind == NODE_BINARY || node->kind == NODE_LOGICAL)
        return binding_of_operation(node->operation);
    bool is_loose = node->kind == NODE_ASSIGNMENT || node->kind == NODE_CHOICE || node->kind == NODE_COMMA ||
                    node->kind == NODE_SELECTION ||
                    (node->kind == NODE_CONSTANT && node->span.end - node->span.first > 1);
    return is_loose ? BINDS_LOOSELY : BINDS_PREFIX;
}

static void add_span(struct describer *describer, struct span span)
{
    if (!source_add_span(describer->source, span, LONGEST_EXPRESSION_BYTES, &describer->text))
        text_add(&describer->text, " ...");
}

static void add_node(struct describer *describer, const struct node *node, enum binding least)
{
    node = node_without_parentheses(node);
    bool needs_parentheses = binding_of_node(node) < least;
    text_add(&describer->text, needs_parentheses ? "(" : "");
    add_span(describer, node->span);
    text_add(&describer->text, needs_parentheses ? ")" : "");
}

static void add_predicate(struct describer *describer, const struct predicate *predicate, enum binding least);

static void add_operation(struct describer *describer, const struct predicate *predicate, enum binding least)
{
    struct text *text = &describer->text;
    enum binding binding = binding_of_operation(predicate->operation), left = binding, right = binding + 1;
    if (binding == BINDS_LOOSELY)
        left = right = BINDS_PREFIX;
    else if (binding == BINDS_COMPARISON)
        left = right;
    else if (binding == BINDS_OR)
        left = right = BINDS_COMPARISON;
    if (binding == BINDS_OR && predicate->left->operation == OP_OR && !predicate->left->node)
        left = BINDS_OR;
    text_add(text, binding < least ? "(" : "");
    add_predicate(describer, predicate->left, left);
    text_add_format(text, " %s ", operation_spelling(predicate->operation));
    add_predicate(describer, predicate->right, right);
    text_add(text, binding < least ? ")" : "");
}

static void add_conversion(struct describer *describer, const struct predicate *predicate)
{
    struct type type = predicate->type;
    bool is_bit_field =
        (type.kind >= TYPE_INT && type.bits < 32) || (type.kind != TYPE_BOOL && type.bits % 8 != 0);
    text_add_format(&describer->text, is_bit_field ? "(%s" : "(%s)", is_bit_field ? "" : type_spelling(type));
    add_predicate(describer, predicate->left, BINDS_PREFIX);
    if (is_bit_field)
        text_add_format(&describer->text, " & %#" PRIx64 ")",
                        UINT64_MAX >> (type.bits < 64 ? 64 - type.bits : 0));
}

static void add_predicate(struct describer *describer, const struct predicate *predicate, enum binding least)
{
    struct text *text = &describer->text;
    if (predicate->kind == PREDICATE_MEMORY) {
        add_node(describer, predicate->node, BINDS_PREFIX);
        text_add_format(text, " is %s", memory_fault_name(predicate->index));
    } else if (predicate->node) {
        text_add(text, predicate->state == STATE_FALSE ? "!" : "");
        add_node(describer, predicate->node, predicate->state == STATE_FALSE ? BINDS_PREFIX : least);
    } else if (predicate->kind == PREDICATE_CONSTANT && predicate->type.is_signed) {
        text_add_format(text, "%" PRId64, (int64_t)predicate->value);
    } else if (predicate->kind == PREDICATE_CONSTANT) {
        text_add_format(text, "%" PRIu64, predicate->value);
    } else if (predicate->kind == PREDICATE_CONVERSION) {
        add_conversion(describer, predicate);
    } else if (predicate->operation == OP_NEGATE) {
        const struct node *operand = predicate->left->node;
        bool is_plain = operand && node_is_lvalue(node_without_parentheses(operand));
        text_add(text, is_plain ? "-" : "-(");
        add_predicate(describer, predicate->left, BINDS_LOOSELY);
        text_add(text, is_plain ? "" : ")");
    } else {
        add_operation(describer, predicate, least);
    }
}

const char *describe_span(struct arena *arena, const struct source *source, struct span span)
{
    struct describer describer = {source, {.arena = arena}};
    add_span(&describer, span);
    return text_string(&describer.text);
}

const char *describe_predicate(struct arena *arena, const struct source *source,
                               const struct predicate *predicate)
{
    struct describer describer = {source, {.arena = arena}};
    add_predicate(&describer, predicate, BINDS_LOOSELY);
    return text_string(&describer.text);
}
