/* Relational operator replacement: another comparison of the same operands gives another result. */
#include "compile/criteria/finder.h"

enum difference { IF_EQUAL, IF_UNEQUAL, IF_ORDERED };

static const struct {
    enum operation original;
    enum difference differs;
    const char *variant;
} mutants[] = {
    {OP_LESS, IF_EQUAL, "< to <="},
    {OP_LESS, IF_UNEQUAL, "< to >"},
    {OP_LESS, IF_ORDERED, "< to >="},
    {OP_LESS_EQUAL, IF_EQUAL, "<= to <"},
    {OP_LESS_EQUAL, IF_ORDERED, "<= to >"},
    {OP_LESS_EQUAL, IF_UNEQUAL, "<= to >="},
    {OP_GREATER, IF_UNEQUAL, "> to <"},
    {OP_GREATER, IF_ORDERED, "> to <="},
    {OP_GREATER, IF_EQUAL, "> to >="},
    {OP_GREATER_EQUAL, IF_ORDERED, ">= to <"},
    {OP_GREATER_EQUAL, IF_UNEQUAL, ">= to <="},
    {OP_GREATER_EQUAL, IF_EQUAL, ">= to >"},
};

/* With a NaN, all four comparisons are false, so none differs. */
static const struct predicate *predicate_of(struct arena *arena, enum difference differs,
                                            const struct predicate *left, const struct predicate *right)
{
    if (differs == IF_EQUAL)
        return predicate_binary(arena, left, OP_EQUAL, right);
    if (type_is_floating(left->type))
        return predicate_binary(
            arena, predicate_binary(arena, left, OP_LESS, right), OP_OR,
            predicate_binary(arena, left, differs == IF_UNEQUAL ? OP_GREATER : OP_GREATER_EQUAL, right));
    return differs == IF_UNEQUAL ? predicate_binary(arena, left, OP_NOT_EQUAL, right) : predicate_truth(true);
}

void criterion_ror(struct finder *finder, const struct node *node)
{
    if (!node_is_comparison(node))
        return;
    /* These two always differ, so it is enough to see that the comparison was made. */
    if (node->operation == OP_EQUAL || node->operation == OP_NOT_EQUAL) {
        if (finder_candidate(finder, node, CAPTURE_VALUE))
            finder_label(finder,
                         node->operation == OP_EQUAL ? "== to !=" : "!= to ==", predicate_truth(true));
        return;
    }
    const struct site *site = finder_candidate(finder, node, CAPTURE_OPERANDS);
    if (!site)
        return;
    struct arena *arena = finder_arena(finder);
    const struct predicate *left = site_operand(arena, site, 0), *right = site_operand(arena, site, 1);
    for (size_t i = 0; i < COUNT_OF(mutants); i++)
        if (mutants[i].original == node->operation)
            finder_label(finder, mutants[i].variant, predicate_of(arena, mutants[i].differs, left, right));
}
