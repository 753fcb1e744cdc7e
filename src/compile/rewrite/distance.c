#include "compile/rewrite/distance.h"

#include "compile/rewrite/code.h"

#include <inttypes.h>

static const char *rank_of(struct arena *arena, const char *value, struct type type)
{
    if (type.kind == TYPE_FLOAT || type.kind == TYPE_DOUBLE || type.kind == TYPE_LONG_DOUBLE)
        return string_format(arena, "__finecov_rank_%s(%s)",
                             type.kind == TYPE_LONG_DOUBLE ? "long_double" : type_spelling(type), value);
    const char *unsigned_type = type.bits > 64 ? "unsigned __int128" : "unsigned long";
    return type.is_signed ? string_format(arena, "(%s)(%s) ^ (%s)1 << %d", unsigned_type, value,
                                          unsigned_type, type.bits > 64 ? 127 : 63)
                          : string_format(arena, "(%s)(%s)", unsigned_type, value);
}

const char *distance_of_comparison(struct arena *arena, const char *left, enum operation operation,
                                   const char *right, struct type type)
{
    if (operation == OP_NOT_EQUAL)
        return "1ul";
    return string_format(arena, "__finecov_%sapart(%s, %s, %d)", type.bits > 64 ? "wide_" : "",
                         rank_of(arena, left, type), rank_of(arena, right, type),
                         operation == OP_LESS || operation == OP_GREATER);
}

static const char *code_of(struct arena *arena, const struct predicate *predicate, const char *const *names)
{
    struct text text = {.arena = arena};
    code_add_predicate(&text, predicate, names, true);
    return text_string(&text);
}

/* In a type that holds the result, as long as that is short of the bound. Unsigned arithmetic cannot
 * overflow. */
static const char *distance_of_excess(struct arena *arena, const struct excess *excess,
                                      const char *const *names)
{
    struct type type = excess->left->type;
    bool is_wide = type.bits > 32 || (!type.is_signed && excess->operation != OP_ADD);
    const char *wrapping = is_wide ? "unsigned __int128" : "unsigned long",
               *right = code_of(arena, excess->right, names);
    if (excess->operation == OP_SHIFT_LEFT)
        right = string_format(arena, "(%s & %d)", right, type.bits - 1);
    const char *result =
        string_format(arena, "(%s)%s %s (%s)%s", wrapping, code_of(arena, excess->left, names),
                      operation_spelling(excess->operation), wrapping, right);
    const char *bound = excess->bound < 0
                            ? string_format(arena, "-(%s)%" PRIu64 "u", wrapping, (uint64_t)-excess->bound)
                            : string_format(arena, "%" PRIu64 "u", (uint64_t)excess->bound);
    return distance_of_comparison(arena, result, OP_GREATER, bound,
                                  (struct type){is_wide ? TYPE_INT128 : TYPE_LONG, is_wide ? 128 : 64, true});
}

static const char *distance_if_false(struct arena *arena, const struct predicate *predicate,
                                     const char *const *names, const char *const *gaps)
{
    if (predicate->excess)
        return distance_of_excess(arena, predicate->excess, names);
    if (predicate->kind == PREDICATE_STATE)
        return string_format(arena, "%s == %d ? " DISTANCE_FAR " : %s", names[predicate->index],
                             STATE_NOT_EVALUATED, gaps[predicate->index]);
    if (predicate->kind == PREDICATE_OPERAND && gaps[predicate->index])
        return gaps[predicate->index];
    if (predicate->kind != PREDICATE_OPERATION || !operation_is_comparison(predicate->operation))
        return "1ul";
    return distance_of_comparison(arena, code_of(arena, predicate->left, names), predicate->operation,
                                  code_of(arena, predicate->right, names), predicate->left->type);
}

const char *distance_of_predicate(struct arena *arena, const struct predicate *predicate,
                                  const char *const *names, const char *const *gaps)
{
    if (predicate->kind == PREDICATE_CONSTANT)
        return predicate_is(predicate, true) ? "0ul" : "~0ul";
    if (!predicate->excess && (predicate->operation == OP_AND || predicate->operation == OP_OR))
        return string_format(arena, "__finecov_%s(%s, %s)", predicate->operation == OP_AND ? "sum" : "least",
                             distance_of_predicate(arena, predicate->left, names, gaps),
                             distance_of_predicate(arena, predicate->right, names, gaps));
    return string_format(arena, "(%s ? 0ul : %s)", code_of(arena, predicate, names),
                         distance_if_false(arena, predicate, names, gaps));
}
