/* Arithmetic operator replacement: another integer operator on the same operands gives another result. */
#include "compile/criteria/arithmetic.h"
#include "compile/criteria/finder.h"

static const struct {
    enum operation original, mutant;
    const char *variant;
} mutants[] = {
    {OP_ADD, OP_SUBTRACT, "+ to -"},
    {OP_ADD, OP_MULTIPLY, "+ to *"},
    {OP_ADD, OP_DIVIDE, "+ to /"},
    {OP_SUBTRACT, OP_ADD, "- to +"},
    {OP_SUBTRACT, OP_MULTIPLY, "- to *"},
    {OP_SUBTRACT, OP_DIVIDE, "- to /"},
    {OP_MULTIPLY, OP_ADD, "* to +"},
    {OP_MULTIPLY, OP_SUBTRACT, "* to -"},
    {OP_MULTIPLY, OP_DIVIDE, "* to /"},
    {OP_DIVIDE, OP_ADD, "/ to +"},
    {OP_DIVIDE, OP_SUBTRACT, "/ to -"},
    {OP_DIVIDE, OP_MULTIPLY, "/ to *"},
    {OP_REMAINDER, OP_DIVIDE, "% to /"},
    {OP_SHIFT_LEFT, OP_SHIFT_RIGHT, "<< to >>"},
    {OP_SHIFT_RIGHT, OP_SHIFT_LEFT, ">> to <<"},
};

static bool has_mutants(enum operation operation)
{
    for (size_t i = 0; i < COUNT_OF(mutants); i++)
        if (mutants[i].original == operation)
            return true;
    return operation == OP_NEGATE;
}

static const struct predicate *compare_to(struct arena *arena, const struct predicate *value,
                                          enum operation operation, int64_t constant)
{
    return predicate_binary(arena, value, operation, predicate_constant(arena, value->type, constant));
}

/* A value that has been widened is never the least of its new type. */
static bool may_be_minimum(const struct predicate *operand)
{
    return !operand->node || operand->node->type.bits >= operand->type.bits;
}

/* When the operation has no result: it would trap, or the shift is out of range. */
static const struct predicate *undefined_when(struct arena *arena, const struct predicate *left,
                                              enum operation operation, const struct predicate *right)
{
    const struct predicate *never = predicate_truth(false);
    if (operation_is_shift(operation))
        return predicate_binary(arena, right->type.is_signed ? compare_to(arena, right, OP_LESS, 0) : never,
                                OP_OR, compare_to(arena, right, OP_GREATER_EQUAL, left->type.bits));
    if (operation != OP_DIVIDE && operation != OP_REMAINDER)
        return never;
    const struct predicate *overflows = never;
    if (left->type.is_signed && may_be_minimum(left))
        overflows = predicate_binary(
            arena, predicate_binary(arena, left, OP_EQUAL, predicate_minimum(arena, left->type)), OP_AND,
            compare_to(arena, right, OP_EQUAL, -1));
    return predicate_binary(arena, compare_to(arena, right, OP_EQUAL, 0), OP_OR, overflows);
}

static const struct predicate *result_of(struct arena *arena, const struct node *node,
                                         const struct predicate *left, enum operation operation,
                                         const struct predicate *right)
{
    const struct predicate *result = predicate_binary(arena, left, operation, right);
    return node->kind == NODE_ASSIGNMENT ? predicate_conversion(arena, result, node->children[0]->type)
                                         : result;
}

void criterion_aor(struct finder *finder, const struct node *node)
{
    bool is_operator = node->kind == NODE_BINARY || node->kind == NODE_ASSIGNMENT || node->kind == NODE_UNARY;
    if (!is_operator || !has_mutants(node->operation) || !arithmetic_has_integer_operands(node))
        return;
    const struct site *site = finder_candidate(finder, node, CAPTURE_OPERANDS);
    if (!site)
        return;
    struct arena *arena = finder_arena(finder);
    const struct predicate *left = site_operand(arena, site, 0);
    if (node->operation == OP_NEGATE) {
        finder_label(finder, "- to none",
                     predicate_binary(arena, predicate_negation(arena, left), OP_NOT_EQUAL, left));
        return;
    }
    const struct predicate *right = site_operand(arena, site, 1);
    const struct predicate *original = result_of(arena, node, left, node->operation, right);
    for (size_t i = 0; i < COUNT_OF(mutants); i++) {
        if (mutants[i].original != node->operation)
            continue;
        enum operation mutant = mutants[i].mutant, risky = mutant == OP_DIVIDE ? mutant : node->operation;
        const struct predicate *differs =
            predicate_binary(arena, original, OP_NOT_EQUAL, result_of(arena, node, left, mutant, right));
        struct label *label =
            finder_label(finder, mutants[i].variant,
                         predicate_binary(arena, undefined_when(arena, left, risky, right), OP_OR, differs));
        if (label)
            label->is_usual = true;
    }
}
