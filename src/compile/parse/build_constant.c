/* Which expressions are constant. A wrapped constant is no longer one, so this errs on the side of
 * "constant". */
#include "compile/parse/builder.h"

static bool is_constant(const struct node *node)
{
    return node->kind == NODE_CONSTANT;
}

static bool has_only_constants(const struct node *node, uint32_t from)
{
    for (uint32_t i = from; i < node->child_count; i++)
        if (!is_constant(node->children[i]))
            return false;
    return true;
}

/* A place found from a constant pointer, as in the traditional offsetof. */
static bool is_constant_place(const struct node *node)
{
    node = node_without_parentheses(node);
    if (!node_is_lvalue(node) || node->kind == NODE_VARIABLE || node->is_read)
        return false;
    for (uint32_t i = 0; i < node->child_count; i++)
        if (!is_constant(node->children[i]) && !is_constant_place(node->children[i]))
            return false;
    return true;
}

static bool is_foldable_builtin(const struct node *node, CXCursor cursor)
{
    const struct node *callee = node->children[0];
    if (callee->kind != NODE_FUNCTION || !string_starts_with(callee->name, "__builtin_") ||
        !has_only_constants(node, 1))
        return false;
    struct node probe = {.converted = node->type};
    build_evaluate(&probe, cursor);
    return probe.has_truth;
}

static bool folds(const struct node *node, CXCursor cursor)
{
    if (node->child_count == 0)
        return false;
    const struct node *first = node->children[0];
    switch (node->kind) {
    case NODE_LOGICAL:
        if (is_constant(first) && first->has_truth && first->is_true == (node->operation == OP_OR))
            return true;
        return has_only_constants(node, 0);
    case NODE_PARENTHESES:
    case NODE_EXPECT:
    case NODE_CAST:
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_NOT:
    case NODE_COMMA:
    case NODE_CHOICE:
    case NODE_SELECTION:
        return has_only_constants(node, 0);
    case NODE_ADDRESS:
        return is_constant_place(first);
    case NODE_CALL:
        return is_foldable_builtin(node, cursor);
    default:
        return false;
    }
}

/* Compilers differ on what is undefined: a shift out of range, and a floating value too large for an integer.
 */
static bool folds_doubtfully(const struct node *node)
{
    bool does = node->kind == NODE_BINARY && operation_is_shift(node->operation) &&
                (!node->children[1]->has_value || node->children[1]->value >= node->type.bits);
    does |= node->kind == NODE_CAST && type_is_floating(node->children[0]->converted) &&
            type_is_integer(node->type);
    for (uint32_t i = 0; i < node->child_count; i++)
        does |= node->children[i]->is_doubtful;
    return does;
}

void build_fold(struct node *node, CXCursor cursor)
{
    if (!folds(node, cursor))
        return;
    node->is_doubtful |= folds_doubtfully(node);
    for (uint32_t i = 0; i < node->child_count; i++)
        node->is_unsettled |= node->children[i]->is_unsettled;
    /* libclang gives no value for a pointer, but a cast or parentheses keep the truth of one. */
    bool keeps_truth =
        node->kind == NODE_PARENTHESES || (node->kind == NODE_CAST && node->type.kind == TYPE_POINTER);
    node->has_truth = keeps_truth && node->children[0]->has_truth;
    node->is_true = keeps_truth && node->children[0]->is_true;
    node->kind = NODE_CONSTANT;
    node->operation = OP_NONE;
    node->child_count = 0;
    node->effects = 0;
}

void build_evaluate(struct node *node, CXCursor cursor)
{
    struct type type = node->converted;
    bool is_word = type_is_integer(type) && type.bits <= 64;
    if (node->is_unsettled || !(is_word || type_is_floating(type)))
        return;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return;
    if (is_word && clang_EvalResult_getKind(result) == CXEval_Int) {
        node->value = type_wrap(type, clang_EvalResult_isUnsignedInt(result)
                                          ? clang_EvalResult_getAsUnsigned(result)
                                          : (uint64_t)clang_EvalResult_getAsLongLong(result));
        node->has_value = node->has_truth = true;
        node->is_true = node->value != 0;
    } else if (clang_EvalResult_getKind(result) == CXEval_Float) {
        /* A long double too small for a double reads as zero. */
        node->is_true = clang_EvalResult_getAsDouble(result) != 0;
        node->has_truth = node->is_true || type.kind == TYPE_FLOAT || type.kind == TYPE_DOUBLE;
    }
    clang_EvalResult_dispose(result);
}

void build_fold_const(struct node *node, CXCursor cursor, CXType type)
{
    if (node_without_parentheses(node)->kind != NODE_VARIABLE || !type_is_integer(node->type) ||
        node->is_volatile || !clang_isConstQualifiedType(clang_getCanonicalType(type)))
        return;
    struct node probe = {.converted = node->converted};
    build_evaluate(&probe, cursor);
    if (!probe.has_truth)
        return;
    node->kind = NODE_CONSTANT;
    node->child_count = 0;
    node->is_read = false;
}

bool build_is_variable_size(struct builder *builder, CXCursor cursor)
{
    if (!clang_isExpression(cursor.kind) ||
        !source_token_is(builder->source, builder_span(builder, cursor).first - 1, "["))
        return false;
    struct node probe = {.converted = build_type(clang_getCursorType(cursor))};
    build_evaluate(&probe, cursor);
    return !probe.has_value;
}

void build_constant_or_opaque(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts)
{
    node->converted = node->type;
    build_evaluate(node, cursor);
    for (uint32_t i = node->span.first; i < node->span.end; i++)
        node->is_doubtful |= source_token_is(builder->source, i, "__PRETTY_FUNCTION__") ||
                             source_token_is(builder->source, i, "__builtin_types_compatible_p") ||
                             source_token_is(builder->source, i, "_Generic");
    if (node->has_value)
        node->kind = NODE_CONSTANT;
    else
        build_operands(builder, node, parts, SKIP_CONSTRUCT);
}
