#include "label/label.h"

bool label_is_put_in(const struct label *label)
{
    return !label->is_infeasible && label->standing < STANDING_COMMON;
}

bool label_is_free(const struct site *site, const struct label *label)
{
    return site->capture != CAPTURE_NOTHING && (label->always_holds || predicate_is(label->predicate, true));
}

bool capture_is_of_memory(enum capture capture)
{
    return capture == CAPTURE_ACCESS || capture == CAPTURE_BUFFERS;
}

uint32_t site_anchor(const struct node *node, enum capture capture)
{
    bool is_infix = node->kind == NODE_BINARY || node->kind == NODE_ASSIGNMENT;
    return capture != CAPTURE_DECISION && is_infix ? node->children[0]->span.end : node->span.first;
}

struct span site_span(const struct node *node)
{
    const struct node *body = node_is_expression(node) ? NULL : node_part(node, ROLE_BODY);
    if (node->kind == NODE_USER_LABEL)
        return node_without_parentheses(node->arguments[0])->span;
    if (node->kind == NODE_BLOCK)
        return (struct span){node->span.first, node->span.first};
    return body ? (struct span){node->span.first, body->span.first} : node->span;
}

struct type site_operand_type(const struct node *node, enum capture capture, uint32_t index)
{
    if (capture == CAPTURE_ARGUMENT)
        return node->arguments[1] ? type_promoted(node->arguments[0]->converted) : INT_TYPE;
    /* Only a bit-field has to be promoted: for anything else, __auto_type would show the difference. */
    if (capture == CAPTURE_VALUE)
        return node->kind == NODE_MEMBER && node->is_unaddressable ? type_promoted(node->type) : node->type;
    if (node->kind == NODE_ASSIGNMENT && index == 0)
        return operation_is_shift(node->operation) ? type_promoted(node->children[0]->type)
                                                   : node->children[1]->converted;
    return type_promoted(node->children[index]->converted);
}

const struct predicate *site_operand(struct arena *arena, const struct site *site, uint32_t index)
{
    const struct node *node = site->capture == CAPTURE_VALUE      ? site->node
                              : site->capture == CAPTURE_ARGUMENT ? site->node->arguments[index]
                                                                  : site->node->children[index];
    return predicate_operand(arena, index, node, site_operand_type(site->node, site->capture, index));
}

bool site_can_repeat_target(const struct source *source, const struct node *store)
{
    const struct node *target = store->children[0];
    return !(target->effects & EFFECTS_OF_ACTING) && node_is_repeatable(source, target);
}

bool site_yields_tested_value(const struct node *decision)
{
    const struct node *shell = node_shell(decision);
    return shell->role == ROLE_TEST && shell->parent->kind == NODE_CHOICE &&
           shell->parent->child_count == 2 && !decision_is_connective(decision) &&
           !node_is_comparison(decision);
}
