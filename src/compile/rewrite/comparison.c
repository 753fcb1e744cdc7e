#include "compile/rewrite/comparison.h"

#include "compile/rewrite/distance.h"
#include "compile/rewrite/operands.h"

#include <string.h>

static bool is_zero(const struct node *node)
{
    return node->kind == NODE_CONSTANT && node->has_truth && !node->is_true;
}

static bool can_capture(const struct node *node, struct type type, const struct dialect *dialect)
{
    bool is_foreign = node->is_type_uncertain || (node->kind == NODE_SELECTION && node->is_doubtful) ||
                      (node->kind == NODE_CONSTANT && node->is_unsettled);
    return type_is_spellable(type) && !is_foreign && !node->is_order_fragile &&
           node->skip_reason == SKIP_NONE && !(type_is_floating(type) && dialect->has_excess_precision);
}

static struct comparison of_operands(const struct node *const *operands, uint32_t count,
                                     enum operation operation, const struct dialect *dialect)
{
    struct comparison comparison = {.count = count, .operation = operation};
    for (uint32_t i = 0; i < count; i++) {
        comparison.operands[i] = operands[i];
        comparison.types[i] = type_promoted(operands[i]->converted);
        /* MemorySanitizer would report a bit that the outcome does not depend on. */
        if (!can_capture(operands[i], comparison.types[i], dialect) || dialect->checks_memory)
            return (struct comparison){0};
    }
    return comparison;
}

static struct comparison against_zero(const struct node *value, enum operation operation,
                                      const struct dialect *dialect)
{
    const struct node *call = node_core(value);
    const struct library_function *function = library_called(call);
    if (function && function->compares) {
        struct comparison comparison =
            of_operands((const struct node *const *)call->children + 1,
                        (uint32_t)strlen(function->parameters), operation, dialect);
        comparison.function = comparison.count > 0 ? function : NULL;
        return comparison;
    }
    bool is_number =
        type_is_floating(value->type) || (type_is_integer(value->type) && value->type.kind != TYPE_BOOL);
    return is_number ? of_operands(&value, 1, operation, dialect) : (struct comparison){0};
}

struct comparison comparison_of(const struct node *condition, const struct dialect *dialect)
{
    if (condition->skip_reason != SKIP_NONE)
        return (struct comparison){0};
    if (!node_is_comparison(condition))
        return against_zero(condition, OP_NOT_EQUAL, dialect);
    const struct node *const *operands = (const struct node *const *)condition->children;
    bool is_equality = condition->operation == OP_EQUAL || condition->operation == OP_NOT_EQUAL;
    for (uint32_t i = 0; i < 2 && is_equality; i++)
        if (is_zero(operands[i]))
            return against_zero(operands[1 - i], condition->operation, dialect);
    bool are_alike = operands[0]->converted.kind == operands[1]->converted.kind;
    return are_alike ? of_operands(operands, 2, condition->operation, dialect) : (struct comparison){0};
}

static const char *distance_of_call(struct arena *arena, const struct comparison *comparison,
                                    const char *const *values)
{
    const struct library_function *function = comparison->function;
    const char *form =
        string_format(arena, "%s | %s", function->stops_at_null ? "__FINECOV_STOPS_AT_NULL" : "0",
                      function->ignores_case ? "__FINECOV_IGNORES_CASE" : "0");
    if (!function->finds)
        return string_format(arena, "__finecov_runtime.compare(%s, %s, %s, %s)", values[0], values[1],
                             comparison->count > 2 ? values[2] : "~0ul", form);
    return function->stops_at_null ? string_format(arena, "__finecov_runtime.find(%s, ~0ul, %s, ~0ul, %s)",
                                                   values[0], values[1], form)
                                   : string_format(arena, "__finecov_runtime.find(%s, %s, %s, %s, %s)",
                                                   values[0], values[1], values[2], values[3], form);
}

static enum operation wanted_for(const struct comparison *comparison, bool outcome)
{
    static const enum operation opposites[OP_COUNT] = {
        [OP_LESS] = OP_GREATER_EQUAL, [OP_LESS_EQUAL] = OP_GREATER, [OP_GREATER] = OP_LESS_EQUAL,
        [OP_GREATER_EQUAL] = OP_LESS, [OP_EQUAL] = OP_NOT_EQUAL,    [OP_NOT_EQUAL] = OP_EQUAL};
    return outcome ? comparison->operation : opposites[comparison->operation];
}

bool comparison_has_measure(const struct comparison *comparison, bool outcome)
{
    bool finds = comparison->function && comparison->function->finds;
    return comparison->count > 0 && wanted_for(comparison, outcome) != (finds ? OP_EQUAL : OP_NOT_EQUAL);
}

bool comparison_has_numbers(const struct comparison *comparison)
{
    return comparison->count > 0 && !comparison->function && operands_can_keep(comparison->types[0]);
}

const char *comparison_distance(struct arena *arena, const struct comparison *comparison, bool outcome,
                                const char *const *values)
{
    if (!comparison_has_measure(comparison, outcome))
        return "1ul";
    if (comparison->function)
        return distance_of_call(arena, comparison, values);
    return distance_of_comparison(arena, values[0], wanted_for(comparison, outcome),
                                  comparison->count > 1 ? values[1] : "0", comparison->types[0]);
}
