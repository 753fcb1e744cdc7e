/* Steps towards the faults that random changes seldom reach at once. The fuzzer keeps an input for each, and
 * goes on from there. */
#include "compile/criteria/arithmetic.h"
#include "compile/criteria/integer_labels.h"

enum { MOST_INDEX_STEPS = 4 };

static void label_operator(struct integer_labels *labels)
{
    struct arithmetic arithmetic = arithmetic_of(labels->arena, labels->node);
    if (!arithmetic_can_grow(&arithmetic) ||
        !arithmetic_must_fit(&arithmetic, finder_uses(labels->finder), labels->node))
        return;
    struct type type = arithmetic.left->type;
    const int exponents[] = {type.bits / 2, type.bits * 3 / 4, type.bits - 2};
    for (size_t i = 0; i < COUNT_OF(exponents); i++) {
        wide bound = ((wide)1 << exponents[i]) - 1;
        const struct predicate *below =
            type.is_signed ? arithmetic_below(&arithmetic, -bound) : predicate_truth(false);
        integer_labels_add(
            labels, string_format(labels->arena, "result 2^%d", exponents[i]),
            predicate_binary(labels->arena, arithmetic_above(&arithmetic, bound), OP_OR, below));
    }
}

static void label_index(struct integer_labels *labels, uint32_t size)
{
    for (uint32_t step = 0, gap = size / 2; step < MOST_INDEX_STEPS && gap >= 2; step++, gap /= 4)
        integer_labels_add(labels, string_format(labels->arena, "last %u", gap),
                           predicate_at_least(labels->arena, integer_labels_operand(labels, 0), size - gap));
}

static void label_length(struct integer_labels *labels)
{
    for (int exponent = 8; exponent <= 24; exponent += 4)
        integer_labels_add(
            labels, string_format(labels->arena, "length 2^%d", exponent),
            predicate_at_least(labels->arena, integer_labels_operand(labels, 0), (wide)1 << exponent));
}

void criterion_steps(struct finder *finder, const struct node *node)
{
    struct integer_labels labels;
    if (uses_is_integer(node) && uses_array_size(node) > 0 &&
        integer_labels_start(finder, node, CAPTURE_VALUE, &labels))
        label_index(&labels, uses_array_size(node));
    if (uses_is_integer(node) && uses_is_length(finder_uses(finder), node) &&
        integer_labels_start(finder, node, CAPTURE_VALUE, &labels))
        label_length(&labels);
    if (arithmetic_is_at(node) && node->child_count == 2 &&
        integer_labels_start(finder, node, CAPTURE_OPERANDS, &labels))
        label_operator(&labels);
}
