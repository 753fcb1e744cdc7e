#include "compile/criteria/safety.h"

#include "label/access.h"

static enum skip reason_to_skip_decision(const struct site *site)
{
    if (site->node->type.kind == TYPE_VECTOR)
        return SKIP_TYPE;
    /* This value is held in a statement expression. */
    if (site_yields_tested_value(site->node) && (site->node->effects & EFFECT_TEMPORARY))
        return SKIP_CONSTRUCT;
    return site->decision->skip_reason;
}

static enum skip reason_to_skip_store(const struct node *node, const struct source *source,
                                      const struct dialect *dialect)
{
    const struct node *target = node_without_parentheses(node->children[0]);
    if (target->is_volatile || !type_is_integer(target->type))
        return SKIP_STORE;
    /* Through a pointer, the store would escape the sanitizer's checks of the index and the alignment. */
    bool can_point = node->kind == NODE_ASSIGNMENT && !target->is_unaddressable && !dialect->checks_accesses;
    return site_can_repeat_target(source, node) || can_point ? SKIP_NONE : SKIP_STORE;
}

static enum skip reason_to_skip_operands(const struct node *node, const struct source *source,
                                         const struct dialect *dialect)
{
    for (uint32_t i = 0; i < node->child_count; i++) {
        struct type type = site_operand_type(node, CAPTURE_OPERANDS, i);
        if (!type_is_spellable(type) || node->children[i]->is_type_uncertain ||
            (type_is_floating(type) && dialect->has_excess_precision))
            return SKIP_TYPE;
        if (node->children[i]->kind == NODE_CONSTANT && node->children[i]->is_unsettled)
            return SKIP_CONSTANT;
    }
    if (node->has_order_conflict)
        return SKIP_ORDER;
    return node_is_store(node) ? reason_to_skip_store(node, source, dialect) : SKIP_NONE;
}

static enum skip reason_within(const struct node *node)
{
    const struct type types[] = {node->type, node->converted};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (type_is_floating(types[i]) || types[i].kind == TYPE_COMPLEX)
            return SKIP_FLOATING;
        if (types[i].kind == TYPE_VECTOR || types[i].kind == TYPE_ODD_INTEGER || node->is_type_uncertain)
            return SKIP_TYPE;
    }
    enum skip skip_reason = node->skip_reason;
    for (uint32_t i = 0; i < node->child_count && skip_reason == SKIP_NONE; i++)
        skip_reason = reason_within(node->children[i]);
    return skip_reason;
}

enum skip safety_check_argument(const struct node *argument, const struct source *source)
{
    /* The tests that make it safe repeat its parts. */
    enum { MOST_TOKENS = 2000 };
    if (argument->effects &
            (EFFECT_WRITES_MEMORY | EFFECT_WRITES_LOCAL | EFFECT_VOLATILE | EFFECT_TEMPORARY) ||
        !node_is_repeatable(source, argument))
        return SKIP_EFFECTS;
    return argument->span.end - argument->span.first > MOST_TOKENS ? SKIP_NESTING : reason_within(argument);
}

/* gcc may select another operand than clang, and promotes a bit-field by its width. */
static bool has_type_of_its_value(const struct node *node)
{
    if (node->kind == NODE_SELECTION && node->is_doubtful)
        return false;
    bool hides_width = node_is_store(node) || node->kind == NODE_SELECTION || node->kind == NODE_STATEMENTS;
    return !node->is_type_uncertain && !(hides_width && node_yields_bit_field(node));
}

/* The address is held in a statement expression, and has the type of the element. UBSan would not check the
 * index of an array then, and would check the alignment of one in a packed structure. */
static enum skip reason_to_skip_access(const struct node *node, const struct dialect *dialect)
{
    const struct node *place = access_place(node);
    if (!origin_has_size(origin_of_lvalue(node)))
        return SKIP_SIZE;
    if (node->effects & EFFECT_TEMPORARY)
        return SKIP_CONSTRUCT;
    if (place->kind == NODE_ELEMENT && place->is_unaddressable)
        return SKIP_TYPE;
    bool is_in_array = place->kind == NODE_ELEMENT && access_pointer(place)->type.kind == TYPE_ARRAY;
    return is_in_array && dialect->checks_accesses ? SKIP_SANITIZER : SKIP_NONE;
}

enum skip safety_check_site(const struct site *site, const struct source *source,
                            const struct dialect *dialect)
{
    const struct node *node = site->node;
    if (site->capture == CAPTURE_NOTHING)
        return node->is_pinned ? SKIP_OPENMP : SKIP_NONE;
    if (site->capture == CAPTURE_ARGUMENT)
        return safety_check_argument(node->arguments[0], source);
    if (node->effects & EFFECT_RETURNS_TWICE)
        return SKIP_RETURNS_TWICE;
    if (node->is_order_fragile)
        return SKIP_ORDER;
    if (site->capture == CAPTURE_DECISION)
        return reason_to_skip_decision(site);
    if (capture_is_of_memory(site->capture) && site->function->is_unsanitized)
        return SKIP_UNSANITIZED;
    if (site->capture == CAPTURE_ACCESS)
        return reason_to_skip_access(node, dialect);
    if (site->capture == CAPTURE_BUFFERS)
        return SKIP_NONE;
    if (site->capture == CAPTURE_OPERANDS)
        return reason_to_skip_operands(node, source, dialect);
    return type_is_spellable(node->type) && has_type_of_its_value(node) ? SKIP_NONE : SKIP_TYPE;
}

static bool has_arithmetic(const struct predicate *predicate)
{
    if (!predicate || (predicate->kind != PREDICATE_OPERATION && predicate->kind != PREDICATE_CONVERSION))
        return false;
    bool is_test = operation_is_comparison(predicate->operation) || predicate->operation == OP_AND ||
                   predicate->operation == OP_OR;
    return !is_test || has_arithmetic(predicate->left) || has_arithmetic(predicate->right);
}

/* Whether the program branches on all that the site captures. An equality, or a comparison with a constant,
 * may be decided by a few bits, and MemorySanitizer then lets the others be undefined. */
static bool is_branched_on(const struct site *site)
{
    const struct node *node = site->node;
    if (site->capture == CAPTURE_DECISION)
        return decision_is_branched_on(node);
    return site->capture == CAPTURE_OPERANDS && node_is_comparison(node) && decision_is_branched_on(node) &&
           node->operation != OP_EQUAL && node->operation != OP_NOT_EQUAL &&
           node->children[0]->kind != NODE_CONSTANT && node->children[1]->kind != NODE_CONSTANT;
}

static bool computes(const struct node *node)
{
    bool does = node->kind == NODE_UNARY ||
                (node->kind == NODE_BINARY &&
                 !(node_is_comparison(node) && type_is_integer(node->children[0]->converted)));
    does |= node->kind != NODE_CONSTANT && node->type.is_signed && !node->converted.is_signed;
    for (uint32_t i = 0; i < node->child_count && !does; i++)
        does = computes(node->children[i]);
    return does;
}

static bool is_argument_checked(const struct node *argument, const struct dialect *dialect)
{
    return (dialect->checks_threads && (argument->effects & EFFECT_READS_MEMORY)) ||
           (dialect->checks_defined_code && computes(argument));
}

bool safety_forbids_label(const struct site *site, const struct predicate *predicate,
                          const struct dialect *dialect)
{
    if (predicate->kind == PREDICATE_CONSTANT)
        return false;
    if (site->capture == CAPTURE_ARGUMENT && is_argument_checked(site->node->arguments[0], dialect))
        return true;
    return (dialect->checks_memory && !is_branched_on(site)) ||
           (dialect->checks_defined_code && site->capture == CAPTURE_OPERANDS && has_arithmetic(predicate));
}
