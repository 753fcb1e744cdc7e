/* Calls, builtins, and the other constructs that only their tokens tell apart. */
#include "compile/parse/builder.h"

/* These do not evaluate their arguments, and their answer depends on the form that the arguments have. */
static bool inspects_arguments(const char *name)
{
    static const char *const names[] = {"__builtin_constant_p", "__builtin_object_size",
                                        "__builtin_dynamic_object_size", "__builtin_classify_type",
                                        "__builtin_assume"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equals(name, names[i]))
            return true;
    return false;
}

/* __builtin_expect converts its argument to long, which could change the truth of anything wider or floating.
 */
static bool keeps_truth(const struct node *call)
{
    if (call->child_count < 3)
        return false;
    for (uint32_t i = 2; i < call->child_count; i++)
        if (call->children[i]->kind != NODE_CONSTANT)
            return false;
    struct type type = call->children[1]->type;
    return type_is_integer(type) && type.bits <= call->type.bits;
}

void build_call(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts)
{
    static const struct callee through_pointer = {
        .name = "", .effects = EFFECT_CALLS | EFFECT_READS_MEMORY | EFFECT_WRITES_MEMORY};
    CXCursor declaration = clang_getCursorReferenced(cursor);
    const struct callee *callee =
        declaration.kind == CXCursor_FunctionDecl ? build_callee(builder, declaration) : &through_pointer;
    if (inspects_arguments(callee->name)) {
        node->kind = NODE_CONSTANT;
        node->is_unsettled = true;
        return;
    }
    build_operands(builder, node, parts, callee->is_unknown_builtin ? SKIP_CONSTRUCT : SKIP_NONE);
    if (node->child_count == 0) {
        builder->trouble = SKIP_UNPARSED;
    } else if (string_starts_with(callee->name, "__builtin_expect") && keeps_truth(node)) {
        node->kind = NODE_EXPECT;
        builder_adopt(builder, node, &node->children[1], 1);
    } else {
        node->kind = NODE_CALL;
        /* libclang names f as the callee of f()(), too. */
        bool is_direct = node_without_parentheses(node->children[0])->kind == NODE_FUNCTION;
        node->effects = is_direct ? callee->effects : through_pointer.effects;
        node->is_type_uncertain = callee->is_type_guessed;
        node->never_returns = is_direct && callee->never_returns;
    }
}

/* libclang does not say which association _Generic selects, but it has the type of the whole. */
void build_generic(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts)
{
    CXType type = clang_getCursorType(cursor);
    cursor_list arms = {0};
    /* What it asks about may be a type, which is not shown. */
    for (size_t i = 0; i < parts.count; i++)
        if (clang_isExpression(parts.items[i].kind) &&
            source_token_is(builder->source, builder_span(builder, parts.items[i]).first - 1, ":") &&
            clang_equalTypes(clang_getCursorType(parts.items[i]), type))
            LIST_PUSH(builder->scratch, arms, parts.items[i]);
    build_operands(builder, node, arms, arms.count > 1 ? SKIP_CONSTRUCT : SKIP_NONE);
    node->kind = NODE_SELECTION;
    /* Compilers may differ on which types are compatible. */
    node->is_doubtful = true;
}

static void build_choose(struct builder *builder, struct node *node, cursor_list parts)
{
    const struct node *test = build_expression(builder, parts.items[0]);
    bool is_known = test->kind == NODE_CONSTANT && test->has_truth;
    cursor_list arms = {.items = parts.items + (is_known && !test->is_true ? 2 : 1),
                        .count = is_known ? 1 : 2};
    build_operands(builder, node, arms, is_known ? SKIP_NONE : SKIP_CONSTRUCT);
    node->kind = NODE_SELECTION;
    node->is_doubtful = test->is_doubtful;
    node->is_unsettled = !is_known;
    node->is_type_uncertain = !is_known;
}

/* `a ?: b` shows `a` three times. gcc takes exponential time where these nest in `a`, and labels would
 * multiply that. */
static void build_short_choice(struct builder *builder, struct node *node, cursor_list parts)
{
    enum { DEEPEST_UNDER_GCC = 8 };
    uint32_t beside = builder->short_choice_depth;
    builder->short_choice_depth = 0;
    struct node *test = build_expression(builder, parts.items[0]);
    if (++builder->short_choice_depth > DEEPEST_UNDER_GCC && !builder->is_clang)
        node->skip_reason = SKIP_NESTING;
    if (beside > builder->short_choice_depth)
        builder->short_choice_depth = beside;
    struct node *operands[] = {test, build_expression(builder, parts.items[3])};
    operands[0]->role = ROLE_TEST;
    operands[1]->role = ROLE_ELSE;
    node->kind = NODE_CHOICE;
    node->is_type_uncertain = operands[0]->is_type_uncertain;
    builder_adopt(builder, node, operands, COUNT_OF(operands));
}

/* Each argument stands behind a ! or a cast of the macro's own. */
static void find_arguments(struct builder *builder, CXCursor cursor, node_list *arguments)
{
    cursor_list parts = builder_children(builder, cursor);
    if (parts.count > 0 &&
        (cursor.kind == CXCursor_UnaryOperator || cursor.kind == CXCursor_CStyleCastExpr)) {
        struct node *argument = build_expression(builder, parts.items[parts.count - 1]);
        LIST_PUSH(builder->arena, *arguments, argument);
        return;
    }
    LIST_EACH (part, parts)
        find_arguments(builder, *part, arguments);
}

bool build_user_label(struct builder *builder, struct node *node, CXCursor cursor)
{
    uint32_t mark = node->span.first + 2;
    size_t count = source_token_is(builder->source, mark, USER_LABEL_MARK)    ? 1
                   : source_token_is(builder->source, mark, USER_VALUES_MARK) ? 3
                                                                              : 0;
    if (count == 0 || mark >= node->span.end)
        return false;
    node_list arguments = {0};
    find_arguments(builder, cursor, &arguments);
    if (arguments.count != count)
        return false;
    LIST_EACH (argument, arguments)
        (*argument)->parent = node;
    node->kind = NODE_USER_LABEL;
    node->arguments = arguments.items;
    return true;
}

static bool starts_with_word(const struct builder *builder, const struct node *node, const char *prefix)
{
    const struct source *source = builder->source;
    return string_starts_with(source->text.bytes + source->tokens.items[node->span.first].offset, prefix);
}

static bool evaluates_all_operands(const struct builder *builder, const struct node *node)
{
    return starts_with_word(builder, node, "__atomic_") || starts_with_word(builder, node, "__c11_atomic_") ||
           starts_with_word(builder, node, "__builtin_shufflevector") ||
           starts_with_word(builder, node, "__builtin_convertvector");
}

void build_unexposed(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts)
{
    if (parts.count == 4 && builder_span(builder, parts.items[0]).first == node->span.first &&
        builder_span(builder, parts.items[1]).first == node->span.first) {
        build_short_choice(builder, node, parts);
    } else if (parts.count == 3 && starts_with_word(builder, node, "__builtin_choose_expr")) {
        build_choose(builder, node, parts);
    } else if (parts.count >= 2 && clang_getCursorType(cursor).kind == CXType_Void &&
               !starts_with_word(builder, node, "__")) {
        /* Designators, which are constant, and then the value. */
        node->kind = NODE_INITIALISER;
        build_operands(builder, node, (cursor_list){.items = &parts.items[parts.count - 1], .count = 1},
                       SKIP_NONE);
    } else if (evaluates_all_operands(builder, node)) {
        build_operands(builder, node, parts, SKIP_NONE);
    } else {
        /* offsetof, __builtin_types_compatible_p and __builtin_LINE have a value; va_arg has none. */
        build_constant_or_opaque(builder, node, cursor, parts);
    }
}
