/* Steps towards the faults that random changes seldom reach at once. The fuzzer keeps an input for each, and
 * goes on from there. */
#include "criteria/aims.h"
#include "criteria/arithmetic.h"

enum { MOST_INDEX_STEPS = 4 };

static void label_operator(struct aims *aims)
{
    struct arithmetic arithmetic = arithmetic_of(aims->arena, aims->node);
    if (!arithmetic_can_grow(&arithmetic) ||
        !arithmetic_must_fit(&arithmetic, finder_uses(aims->finder), aims->node))
        return;
    struct type type = arithmetic.left->type;
    const int exponents[] = {type.bits / 2, type.bits * 3 / 4, type.bits - 2};
    for (size_t i = 0; i < COUNT_OF(exponents); i++) {
        wide bound = ((wide)1 << exponents[i]) - 1;
        const struct predicate *below =
            type.is_signed ? arithmetic_below(&arithmetic, -bound) : predicate_truth(false);
        aims_add(aims, string_format(aims->arena, "result 2^%d", exponents[i]),
                 predicate_binary(aims->arena, arithmetic_above(&arithmetic, bound), OP_OR, below));
    }
}

static void label_index(struct aims *aims, uint32_t size)
{
    for (uint32_t step = 0, gap = size / 2; step < MOST_INDEX_STEPS && gap >= 2; step++, gap /= 4)
        aims_add(aims, string_format(aims->arena, "last %u", gap),
                 predicate_at_least(aims->arena, aims_operand(aims, 0), size - gap));
}

static void label_length(struct aims *aims)
{
    for (int exponent = 8; exponent <= 24; exponent += 4)
        aims_add(aims, string_format(aims->arena, "length 2^%d", exponent),
                 predicate_at_least(aims->arena, aims_operand(aims, 0), (wide)1 << exponent));
}

void criterion_steps(struct finder *finder, const struct node *node)
{
    struct aims aims;
    if (uses_is_integer(node) && uses_array_size(node) > 0 && aims_start(finder, node, CAPTURE_VALUE, &aims))
        label_index(&aims, uses_array_size(node));
    if (uses_is_integer(node) && uses_is_length(finder_uses(finder), node) &&
        aims_start(finder, node, CAPTURE_VALUE, &aims))
        label_length(&aims);
    if (arithmetic_is_at(node) && node->child_count == 2 && aims_start(finder, node, CAPTURE_OPERANDS, &aims))
        label_operator(&aims);
}
