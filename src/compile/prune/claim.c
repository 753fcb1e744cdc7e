#include "compile/prune/claim.h"

/* A skipped condition is evaluated on another path than the one that the flow saw it on. */
static struct term *truth_of(struct flow_result *flow, const struct decision *decision, size_t index)
{
    struct terms *terms = &flow->facts.terms;
    const struct condition *condition = &decision->conditions.items[index];
    const struct observation *seen = &flow->observations[condition->node->number];
    bool may_differ = seen->leans_on_guards;
    for (size_t i = 1; i < index; i++)
        may_differ |= (decision->conditions.items[i].node->effects & EFFECT_WRITES_LOCAL) != 0;
    if (may_differ && !predicate_is(condition->harmless_when, false))
        return term_unknown_truth(terms);
    if (seen->truth)
        return seen->truth;
    return seen->value && !seen->value->is_tainted ? term_nonzero(terms, seen->value)
                                                   : term_unknown_truth(terms);
}

static struct term *operand_of(struct flow_result *flow, const struct site *site, uint32_t index)
{
    const struct node *node = site->capture == CAPTURE_VALUE ? site->node : site->node->children[index];
    const struct observation *seen = &flow->observations[node->number];
    bool is_own = site->capture == CAPTURE_VALUE || (node_is_store(site->node) && index == 0);
    struct term *value = is_own ? seen->value : seen->converted;
    struct sort sort = sort_of(site_operand_type(site->node, site->capture, index));
    return value && sort.bits ? term_convert(&flow->facts.terms, value, sort) : NULL;
}

struct captures captures_of(struct flow_result *flow, const struct site *site)
{
    size_t count = site->decision                      ? site->decision->conditions.count
                   : site->capture == CAPTURE_OPERANDS ? site->node->child_count
                                                       : site->capture == CAPTURE_VALUE;
    struct captures captures = {&flow->facts.terms,
                                ARENA_ARRAY(flow->facts.terms.arena, struct term *, count + 1)};
    for (uint32_t i = 0; i < count; i++)
        captures.values[i] = site->decision ? truth_of(flow, site->decision, i) : operand_of(flow, site, i);
    return captures;
}

static struct term *value_of(const struct captures *captures, const struct predicate *predicate)
{
    struct terms *terms = captures->terms;
    struct sort sort = sort_of(predicate->type);
    if (sort.bits == 0)
        return NULL;
    if (predicate->kind == PREDICATE_CONSTANT)
        return term_constant(terms, sort, predicate->value);
    if (predicate->kind == PREDICATE_OPERAND)
        return captures->values[predicate->index];
    if (predicate->kind == PREDICATE_STATE)
        return term_is(terms, captures->values[predicate->index], predicate->state == STATE_TRUE);
    enum operation operation = predicate->operation;
    bool is_logical = operation == OP_AND || operation == OP_OR;
    struct term *left =
        is_logical ? claim_of(captures, predicate->left) : value_of(captures, predicate->left);
    if (!left)
        return NULL;
    /* Compilers may compute `(long)(x + 1)` in the wider type. */
    if (predicate->kind == PREDICATE_CONVERSION && left->is_tainted && sort.bits > left->sort.bits)
        return NULL;
    if (predicate->kind == PREDICATE_CONVERSION)
        return term_convert(terms, predicate->type.kind == TYPE_BOOL ? term_nonzero(terms, left) : left,
                            sort);
    if (operation == OP_NEGATE)
        return term_apply(terms, term_constant(terms, sort, 0), OP_SUBTRACT, left);
    struct term *right =
        is_logical ? claim_of(captures, predicate->right) : value_of(captures, predicate->right);
    return right ? term_apply(terms, left, operation, right) : NULL;
}

struct term *claim_of(const struct captures *captures, const struct predicate *predicate)
{
    struct term *value = value_of(captures, predicate);
    return value ? term_nonzero(captures->terms, value) : NULL;
}
