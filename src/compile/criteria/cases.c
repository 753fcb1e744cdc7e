/* The value of a switch is that of each case, and of none. */
#include "compile/criteria/integer_labels.h"

#include <inttypes.h>

/* The label for none of the cases tests them all. */
enum { MOST_EXCLUDED_CASES = 64 };

struct cases {
    struct integer_labels labels;
    const struct predicate *is_none;
    size_t count;
    bool has_range;
};

/* The switch compares the promoted value, and a case may lie outside the range of the value itself. */
static void label_case(struct cases *cases, const struct node *node)
{
    struct arena *arena = cases->labels.arena;
    struct type promoted = type_promoted(cases->labels.node->type);
    wide number = predicate_value(predicate_constant(arena, promoted, (int64_t)node->value));
    const struct predicate *is_equal =
        predicate_equals(arena, integer_labels_operand(&cases->labels, 0), number);
    if (predicate_is(is_equal, false))
        return;
    integer_labels_add(&cases->labels,
                       number < 0 ? string_format(arena, "case %" PRId64, (int64_t)number)
                                  : string_format(arena, "case %" PRIu64, (uint64_t)number),
                       is_equal);
    cases->count++;
    cases->is_none = predicate_binary(arena, cases->is_none, OP_AND,
                                      predicate_binary(arena, is_equal->left, OP_NOT_EQUAL, is_equal->right));
}

static void visit(struct cases *cases, const struct node *node)
{
    if (node->kind == NODE_CASE && node->has_value)
        label_case(cases, node);
    cases->has_range |= node->kind == NODE_CASE && !node->has_value;
    for (uint32_t i = 0; i < node->child_count && node->kind != NODE_SWITCH; i++)
        visit(cases, node->children[i]);
}

void criterion_cases(struct finder *finder, const struct node *node)
{
    if (!node_is_expression(node) || node->kind == NODE_CONSTANT || node->kind == NODE_PARENTHESES)
        return;
    const struct node *shell = node;
    while (shell->parent->kind == NODE_PARENTHESES)
        shell = shell->parent;
    struct cases cases = {.is_none = predicate_truth(true)};
    if (shell->parent->kind != NODE_SWITCH || shell->role != ROLE_TEST ||
        !integer_labels_start(finder, node, CAPTURE_VALUE, &cases.labels))
        return;
    visit(&cases, node_part(shell->parent, ROLE_BODY));
    if (cases.labels.site && (cases.has_range || cases.count > MOST_EXCLUDED_CASES))
        finder_note_capped(finder);
    else if (cases.count > 0)
        integer_labels_add(&cases.labels, "no case", cases.is_none);
}
