/* Expressions that libclang exposes. */
#include "base/hash.h"
#include "compile/parse/builder.h"

#include <stdlib.h>
#include <string.h>

struct operator_row {
    enum node_kind kind;
    enum operation operation;
};

static const struct operator_row binary_operators[] = {
    [CXBinaryOperator_Invalid] = {NODE_OPAQUE, OP_NONE},
    [CXBinaryOperator_Mul] = {NODE_BINARY, OP_MULTIPLY},
    [CXBinaryOperator_Div] = {NODE_BINARY, OP_DIVIDE},
    [CXBinaryOperator_Rem] = {NODE_BINARY, OP_REMAINDER},
    [CXBinaryOperator_Add] = {NODE_BINARY, OP_ADD},
    [CXBinaryOperator_Sub] = {NODE_BINARY, OP_SUBTRACT},
    [CXBinaryOperator_Shl] = {NODE_BINARY, OP_SHIFT_LEFT},
    [CXBinaryOperator_Shr] = {NODE_BINARY, OP_SHIFT_RIGHT},
    [CXBinaryOperator_LT] = {NODE_BINARY, OP_LESS},
    [CXBinaryOperator_GT] = {NODE_BINARY, OP_GREATER},
    [CXBinaryOperator_LE] = {NODE_BINARY, OP_LESS_EQUAL},
    [CXBinaryOperator_GE] = {NODE_BINARY, OP_GREATER_EQUAL},
    [CXBinaryOperator_EQ] = {NODE_BINARY, OP_EQUAL},
    [CXBinaryOperator_NE] = {NODE_BINARY, OP_NOT_EQUAL},
    [CXBinaryOperator_And] = {NODE_BINARY, OP_BIT_AND},
    [CXBinaryOperator_Xor] = {NODE_BINARY, OP_BIT_XOR},
    [CXBinaryOperator_Or] = {NODE_BINARY, OP_BIT_OR},
    [CXBinaryOperator_LAnd] = {NODE_LOGICAL, OP_AND},
    [CXBinaryOperator_LOr] = {NODE_LOGICAL, OP_OR},
    [CXBinaryOperator_Assign] = {NODE_ASSIGNMENT, OP_NONE},
    [CXBinaryOperator_MulAssign] = {NODE_ASSIGNMENT, OP_MULTIPLY},
    [CXBinaryOperator_DivAssign] = {NODE_ASSIGNMENT, OP_DIVIDE},
    [CXBinaryOperator_RemAssign] = {NODE_ASSIGNMENT, OP_REMAINDER},
    [CXBinaryOperator_AddAssign] = {NODE_ASSIGNMENT, OP_ADD},
    [CXBinaryOperator_SubAssign] = {NODE_ASSIGNMENT, OP_SUBTRACT},
    [CXBinaryOperator_ShlAssign] = {NODE_ASSIGNMENT, OP_SHIFT_LEFT},
    [CXBinaryOperator_ShrAssign] = {NODE_ASSIGNMENT, OP_SHIFT_RIGHT},
    [CXBinaryOperator_AndAssign] = {NODE_ASSIGNMENT, OP_BIT_AND},
    [CXBinaryOperator_XorAssign] = {NODE_ASSIGNMENT, OP_BIT_XOR},
    [CXBinaryOperator_OrAssign] = {NODE_ASSIGNMENT, OP_BIT_OR},
    [CXBinaryOperator_Comma] = {NODE_COMMA, OP_NONE},
};

static const struct operator_row unary_operators[] = {
    [CXUnaryOperator_Invalid] = {NODE_OPAQUE, OP_NONE},
    [CXUnaryOperator_PostInc] = {NODE_INCREMENT, OP_ADD},
    [CXUnaryOperator_PostDec] = {NODE_INCREMENT, OP_SUBTRACT},
    [CXUnaryOperator_PreInc] = {NODE_INCREMENT, OP_ADD},
    [CXUnaryOperator_PreDec] = {NODE_INCREMENT, OP_SUBTRACT},
    [CXUnaryOperator_AddrOf] = {NODE_ADDRESS, OP_NONE},
    [CXUnaryOperator_Deref] = {NODE_DEREFERENCE, OP_NONE},
    [CXUnaryOperator_Plus] = {NODE_UNARY, OP_PLUS},
    [CXUnaryOperator_Minus] = {NODE_UNARY, OP_NEGATE},
    [CXUnaryOperator_Not] = {NODE_UNARY, OP_COMPLEMENT},
    [CXUnaryOperator_LNot] = {NODE_NOT, OP_NONE},
    [CXUnaryOperator_Real] = {NODE_OPAQUE, OP_NONE},
    [CXUnaryOperator_Imag] = {NODE_OPAQUE, OP_NONE},
    [CXUnaryOperator_Extension] = {NODE_PARENTHESES, OP_NONE},
};

static int compare_positions(const void *left, const void *right)
{
    uint32_t one = (*(struct node *const *)left)->span.first,
             other = (*(struct node *const *)right)->span.first;
    return (one > other) - (one < other);
}

void build_operands(struct builder *builder, struct node *node, cursor_list parts, enum skip skip_reason)
{
    node_list operands = {0};
    bool is_sorted = true;
    LIST_EACH (part, parts) {
        if (!clang_isExpression(part->kind))
            continue;
        struct node *operand = build_expression(builder, *part);
        /* The size in sizeof(int[n]) is shown twice. */
        bool is_repeat = false;
        for (size_t i = 0; i < operands.count && skip_reason != SKIP_NONE; i++)
            is_repeat |= operands.items[i]->span.first == operand->span.first;
        if (is_repeat)
            continue;
        if (skip_reason != SKIP_NONE)
            operand->skip_reason = skip_reason;
        is_sorted &=
            operands.count == 0 || operands.items[operands.count - 1]->span.first < operand->span.first;
        LIST_PUSH(builder->scratch, operands, operand);
    }
    if (!is_sorted)
        qsort((void *)operands.items, operands.count, sizeof(struct node *), compare_positions);
    builder_adopt(builder, node, operands.items, operands.count);
}

/* Leaves the node opaque if libclang's error recovery has dropped an operand. */
static bool build_exactly(struct builder *builder, struct node *node, enum node_kind kind, cursor_list parts,
                          uint32_t count)
{
    build_operands(builder, node, parts, SKIP_NONE);
    if (node->child_count == count)
        node->kind = kind;
    else
        builder->trouble = SKIP_UNPARSED;
    return node->child_count == count;
}

static cursor_list last_of(cursor_list parts)
{
    return parts.count == 0 ? parts : (cursor_list){.items = parts.items + parts.count - 1, .count = 1};
}

static void build_operator(struct builder *builder, struct node *node, struct operator_row row,
                           cursor_list parts, uint32_t count)
{
    if (build_exactly(builder, node, row.kind, parts, count))
        node->operation = row.operation;
}

static void build_reference(struct builder *builder, struct node *node, CXCursor cursor)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (declaration.kind == CXCursor_EnumConstantDecl) {
        node->kind = NODE_CONSTANT;
    } else if (declaration.kind == CXCursor_FunctionDecl) {
        node->kind = NODE_FUNCTION;
        node->name = build_callee(builder, declaration)->name;
        CXCursor definition = clang_getCursorDefinition(declaration);
        node->is_own = !clang_Cursor_isNull(definition) &&
                       !clang_Location_isInSystemHeader(clang_getCursorLocation(definition));
    } else if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl) {
        node->kind = NODE_VARIABLE;
        node->variable = build_variable(builder, declaration);
    }
}

static bool is_record_value(const struct node *node)
{
    node = node_without_parentheses(node);
    if (node->type.kind != TYPE_RECORD)
        return false;
    if (node->kind == NODE_MEMBER)
        return is_record_value(node->children[0]);
    return node->kind == NODE_CALL || node->kind == NODE_CHOICE || node->kind == NODE_ASSIGNMENT ||
           node->kind == NODE_COMMA;
}

/* libclang describes an anonymous member in the place of its name. */
static bool is_anonymous(const char *name)
{
    return !name[0] || strchr(name, '(');
}

/* In the nearest structure that has a name. Of nested anonymous members, libclang shows all but the
 * innermost. */
static uint32_t offset_of_bit_field(struct builder *builder, CXCursor operand, const char *name)
{
    while (operand.kind == CXCursor_MemberRefExpr && is_anonymous(builder_name(builder->scratch, operand)))
        operand = builder_children(builder, operand).items[0];
    CXType type = clang_getCanonicalType(clang_getCursorType(operand)), element = clang_getElementType(type);
    CXType record = type.kind == CXType_Pointer      ? clang_getPointeeType(type)
                    : element.kind != CXType_Invalid ? element
                                                     : type;
    long long bits = clang_Type_getOffsetOf(record, name);
    return bits < 0 ? 0 : (uint32_t)bits;
}

static void build_member(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts)
{
    if (!build_exactly(builder, node, NODE_MEMBER, parts, 1))
        return;
    CXCursor field = clang_getCursorReferenced(cursor);
    node->name = builder_name(builder->arena, cursor);
    node->name = is_anonymous(node->name) ? "" : node->name;
    node->structure = builder_name(builder->arena, clang_getCursorSemanticParent(field));
    node->structure = is_anonymous(node->structure) ? "" : node->structure;
    if (clang_isInvalidDeclaration(field))
        builder->trouble = SKIP_UNPARSED;
    /* A member of a returned structure is a value already, so no conversion marks the read. */
    node->is_read = is_record_value(node->children[0]) && type_is_spellable(node->type);
    if (!clang_Cursor_isBitField(field) || !type_is_integer(node->type))
        return;
    uint8_t width = (uint8_t)clang_getFieldDeclBitWidth(field);
    node->is_unaddressable = true;
    node->bit_offset = offset_of_bit_field(builder, parts.items[parts.count - 1], node->name);
    /* gcc computes with a field that is wider than int in the field's own width. */
    node->is_type_uncertain = width > 32 && width < node->type.bits;
    if (width <= 32 && node->type.bits > 32)
        node->type.kind = node->type.is_signed ? TYPE_INT : TYPE_UNSIGNED;
    node->type.bits = width;
}

/* A cast to a type with the size of a variable-length array in it evaluates that size, and stays opaque. */
static void build_cast(struct builder *builder, struct node *node, cursor_list parts)
{
    const struct source *source = builder->source;
    cursor_list evaluated = {0};
    for (size_t i = 0; i < parts.count; i++)
        if (i + 1 == parts.count || build_is_variable_size(builder, parts.items[i]))
            LIST_PUSH(builder->scratch, evaluated, parts.items[i]);
    if (evaluated.count > 1) {
        build_operands(builder, node, evaluated, SKIP_NONE);
        return;
    }
    if (!build_exactly(builder, node, NODE_CAST, evaluated, 1))
        return;
    for (uint32_t i = node->span.first; i < node->children[0]->span.first; i++) {
        const struct token *token = &source->tokens.items[i];
        node->type_hash =
            hash_pair(node->type_hash, hash_bytes(source->text.bytes + token->offset, token->length));
        /* A tag declared here belongs to the enclosing block. */
        if (source_token_is(source, i, "{"))
            node->effects |= EFFECT_TEMPORARY;
    }
}

static void build_choice(struct builder *builder, struct node *node, cursor_list parts)
{
    if (!build_exactly(builder, node, NODE_CHOICE, parts, 3))
        return;
    struct node *test = node->children[0];
    if (test->kind == NODE_CONSTANT && test->has_truth) {
        node->kind = NODE_SELECTION;
        node->is_doubtful = test->is_doubtful;
        /* The operand that is dropped still shapes the type. */
        node->is_type_uncertain = node->children[test->is_true ? 2 : 1]->is_type_uncertain;
        builder_adopt(builder, node, &node->children[test->is_true ? 1 : 2], 1);
        return;
    }
    test->role = ROLE_TEST;
    node->children[1]->role = ROLE_BODY;
    node->children[2]->role = ROLE_ELSE;
}

static void build_statements(struct builder *builder, struct node *node, cursor_list parts)
{
    if (parts.count != 1) {
        builder->trouble = SKIP_UNPARSED;
        return;
    }
    struct node *block = build_statement(builder, parts.items[0]);
    node->kind = NODE_STATEMENTS;
    builder_adopt(builder, node, &block, 1);
}

static void build_by_kind(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts)
{
    switch (cursor.kind) {
    case CXCursor_StringLiteral:
        node->has_truth = node->is_true = true;
        node->kind = NODE_CONSTANT;
        break;
    case CXCursor_AddrLabelExpr:
        builder->function->has_hidden_jumps = true;
        node->kind = NODE_CONSTANT;
        break;
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
        node->kind = NODE_CONSTANT;
        break;
    case CXCursor_UnaryExpr:
        if (!build_user_label(builder, node, cursor))
            build_constant_or_opaque(builder, node, cursor, parts);
        break;
    case CXCursor_DeclRefExpr:
        build_reference(builder, node, cursor);
        break;
    case CXCursor_MemberRefExpr:
        build_member(builder, node, cursor, parts);
        break;
    case CXCursor_ArraySubscriptExpr:
        if (build_exactly(builder, node, NODE_ELEMENT, parts, 2))
            node->is_unaddressable = node->children[0]->type.kind == TYPE_VECTOR;
        break;
    case CXCursor_ParenExpr:
        build_exactly(builder, node, NODE_PARENTHESES, parts, 1);
        break;
    case CXCursor_UnaryOperator:
        build_operator(builder, node, unary_operators[clang_getCursorUnaryOperatorKind(cursor)], parts, 1);
        break;
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        build_operator(builder, node, binary_operators[clang_getCursorBinaryOperatorKind(cursor)], parts, 2);
        break;
    case CXCursor_ConditionalOperator:
        build_choice(builder, node, parts);
        break;
    case CXCursor_CStyleCastExpr:
        build_cast(builder, node, parts);
        break;
    case CXCursor_CompoundLiteralExpr:
        build_exactly(builder, node, NODE_LITERAL, last_of(parts), 1);
        break;
    case CXCursor_InitListExpr:
        node->kind = NODE_INITIALISER;
        build_operands(builder, node, parts, SKIP_NONE);
        break;
    case CXCursor_StmtExpr:
        build_statements(builder, node, parts);
        break;
    case CXCursor_CallExpr:
        build_call(builder, node, cursor, parts);
        break;
    case CXCursor_GenericSelectionExpr:
        build_generic(builder, node, cursor, parts);
        break;
    default:
        build_unexposed(builder, node, cursor, parts);
    }
}

static bool has_type_of_operand(const struct node *node)
{
    switch (node->kind) {
    case NODE_BINARY:
        return !operation_is_comparison(node->operation);
    case NODE_PARENTHESES:
    case NODE_UNARY:
    case NODE_COMMA:
    case NODE_ASSIGNMENT:
    case NODE_INCREMENT:
    case NODE_CHOICE:
    case NODE_SELECTION:
        return true;
    default:
        return false;
    }
}

/* gcc promotes `s.bits++`, `({ s.bits; })` and `__real__ s.bits` by the field's width, and clang by its
 * declared type. */
static bool is_promoted_differently(const struct node *node)
{
    if (node->kind == NODE_OPAQUE && node->child_count == 1)
        return node->children[0]->is_type_uncertain || node_yields_bit_field(node->children[0]);
    bool is_postfix = node->kind == NODE_INCREMENT && node->span.first == node->children[0]->span.first;
    return (is_postfix || node->kind == NODE_STATEMENTS) && node_yields_bit_field(node);
}

static void inherit_uncertainty(struct node *node)
{
    if (has_type_of_operand(node))
        for (uint32_t i = 0; i < node->child_count; i++)
            node->is_type_uncertain |=
                node->children[i]->is_type_uncertain && node->children[i]->role != ROLE_TEST;
    const struct node *result = node->kind == NODE_STATEMENTS ? node_result(node) : NULL;
    node->is_type_uncertain |= result && result->is_type_uncertain;
}

static bool is_undecayed(struct type type)
{
    return type.kind == TYPE_ARRAY || type.kind == TYPE_OTHER;
}

/* libclang shows the type of a parameter, and of what is computed from one, as it was written: before arrays
 * and functions became pointers. */
static void correct_type(struct node *node)
{
    bool is_computed = node->kind == NODE_BINARY || node->kind == NODE_ASSIGNMENT ||
                       node->kind == NODE_INCREMENT || node->kind == NODE_CHOICE || node->kind == NODE_COMMA;
    if (node->kind == NODE_PARENTHESES)
        node->type = node->children[0]->converted;
    else if (node->kind == NODE_VARIABLE ? node->variable->is_parameter && is_undecayed(node->type)
                                         : is_computed && node->type.kind == TYPE_ARRAY)
        node->type = (struct type){.kind = TYPE_POINTER};
}

/* An implicit conversion is an unexposed expression that has no token of its own. */
static bool is_conversion(CXCursor cursor, cursor_list parts)
{
    return cursor.kind == CXCursor_UnexposedExpr && parts.count == 1 &&
           clang_isExpression(parts.items[0].kind) &&
           clang_equalLocations(clang_getCursorLocation(cursor), clang_getCursorLocation(parts.items[0]));
}

/* The first conversion of an lvalue that is not an array or a function fetches its value. */
static void mark_read(struct node *node)
{
    while (node->kind == NODE_PARENTHESES)
        node = node->children[0];
    if (node_is_lvalue(node) && !is_undecayed(node->type))
        node->is_read = true;
}

struct node *build_expression(struct builder *builder, CXCursor cursor)
{
    CXCursor inner = cursor;
    cursor_list parts = builder_children(builder, inner);
    bool is_converted = false;
    for (; is_conversion(inner, parts); is_converted = true) {
        inner = parts.items[0];
        parts = builder_children(builder, inner);
    }
    struct node *node = builder_node(builder, NODE_OPAQUE, builder_span(builder, inner));
    CXType type = clang_getCursorType(inner);
    node->type = build_type(type);
    node->is_volatile = build_is_volatile(type);
    if (type.kind == CXType_Dependent)
        builder->trouble = SKIP_UNPARSED;
    if (builder_descend(builder)) {
        build_by_kind(builder, node, inner, parts);
        builder->depth--;
    }
    correct_type(node);
    inherit_uncertainty(node);
    node->is_type_uncertain |= !builder->is_clang && is_promoted_differently(node);
    build_fold(node, inner);
    node->converted = is_converted ? build_type(clang_getCursorType(cursor)) : node->type;
    if (is_converted && is_undecayed(node->converted))
        node->converted = (struct type){.kind = TYPE_POINTER};
    if (is_converted) {
        mark_read(node);
        build_fold_const(node, cursor, type);
    }
    long long elements = node->type.kind == TYPE_ARRAY ? clang_getArraySize(clang_getCanonicalType(type)) : 0;
    node->elements = elements < 0 || elements > UINT32_MAX ? 0 : (uint32_t)elements;
    if (node->kind == NODE_CONSTANT) {
        if (node->converted.kind == TYPE_POINTER && type_is_integer(node->type)) {
            struct node integer = {.converted = node->type, .is_unsettled = node->is_unsettled};
            build_evaluate(&integer, inner);
            node->has_truth = integer.has_truth;
            node->is_true = integer.is_true;
        }
        node->is_doubtful |= type_is_floating(node->type) && type_is_integer(node->converted);
        node->has_value = false;
        build_evaluate(node, cursor);
    }
    return node;
}
