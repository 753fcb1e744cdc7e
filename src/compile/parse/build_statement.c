/* Statements and local declarations. */
#include "compile/parse/builder.h"
#include "compile/parse/pragmas.h"

static bool is_token(const struct builder *builder, uint32_t index, const char *spelling)
{
    return source_token_is(builder->source, index, spelling);
}

/* libclang ends a statement before its semicolon. */
static void take_semicolon(struct builder *builder, struct node *node)
{
    if (is_token(builder, node->span.end, ";"))
        node->span.end++;
    else
        builder->trouble = SKIP_UNPARSED;
}

static void adopt_and_extend(struct builder *builder, struct node *node, node_list parts)
{
    if (parts.count > 0 && parts.items[parts.count - 1]->span.end > node->span.end)
        node->span.end = parts.items[parts.count - 1]->span.end;
    builder_adopt(builder, node, parts.items, parts.count);
}

static void add_part(struct builder *builder, node_list *parts, CXCursor cursor, enum node_role role)
{
    bool is_statement = role == ROLE_BODY || role == ROLE_ELSE || cursor.kind == CXCursor_DeclStmt;
    struct node *part = is_statement ? build_statement(builder, cursor) : build_expression(builder, cursor);
    part->role = role;
    LIST_PUSH(builder->scratch, *parts, part);
}

/* `roles` has a letter for each child: T for the test, B for the body, E for the else branch. */
static void build_parts(struct builder *builder, struct node *node, enum node_kind kind, cursor_list cursors,
                        const char *roles)
{
    node_list parts = {0};
    for (size_t i = 0; i < cursors.count && roles[i]; i++)
        add_part(builder, &parts, cursors.items[i],
                 roles[i] == 'T'   ? ROLE_TEST
                 : roles[i] == 'B' ? ROLE_BODY
                                   : ROLE_ELSE);
    adopt_and_extend(builder, node, parts);
    if (parts.count >= 2 && parts.count == cursors.count)
        node->kind = kind;
    else
        builder->trouble = SKIP_UNPARSED;
}

/* The cursor leaves out absent parts, so the semicolons have to say which is which. */
static void build_for(struct builder *builder, struct node *node, cursor_list cursors)
{
    static const enum node_role roles[] = {ROLE_START, ROLE_TEST, ROLE_STEP};
    node_list parts = {0};
    uint32_t position = node->span.first + 2;
    for (size_t i = 0; i < COUNT_OF(roles) && parts.count + 1 < cursors.count; i++) {
        if (is_token(builder, position, ";")) {
            position++;
            continue;
        }
        add_part(builder, &parts, cursors.items[parts.count], roles[i]);
        const struct node *part = parts.items[parts.count - 1];
        position = part->span.end + (node_is_expression(part) ? 1 : 0);
    }
    if (parts.count + 1 != cursors.count) {
        builder->trouble = SKIP_UNPARSED;
        return;
    }
    add_part(builder, &parts, cursors.items[parts.count], ROLE_BODY);
    node->kind = NODE_FOR;
    adopt_and_extend(builder, node, parts);
}

/* What libclang leaves out before a statement, such as __extension__, is part of it. A whole statement there
 * is one that libclang dropped without a word, because it uses a declaration that has an error. */
static uint32_t claim_gap(struct builder *builder, uint32_t from, uint32_t to)
{
    uint32_t first = to;
    for (uint32_t i = to; i-- > from;) {
        if (is_token(builder, i, ";"))
            builder->trouble = SKIP_UNPARSED;
        if (builder->source->tokens.items[i].kind != TOKEN_DIRECTIVE)
            first = i;
    }
    return first;
}

static void build_block(struct builder *builder, struct node *node, cursor_list cursors)
{
    node_list statements = {0};
    uint32_t position = node->span.first + (is_token(builder, node->span.first, "{") ? 1 : 2);
    LIST_EACH (cursor, cursors) {
        struct node *statement = build_statement(builder, *cursor);
        statement->span.first = claim_gap(builder, position, statement->span.first);
        position = statement->span.end;
        LIST_PUSH(builder->scratch, statements, statement);
    }
    claim_gap(builder, position, node->span.end);
    node->kind = NODE_BLOCK;
    builder_adopt(builder, node, statements.items, statements.count);
}

static struct node *build_declarator(struct builder *builder, CXCursor declaration)
{
    /* The extents of `int a, b` both start at `int`, so a declarator starts at its name. */
    struct span span = builder_span(builder, declaration);
    span.first = source_token_at(builder->source, builder_offset(clang_getCursorLocation(declaration)));
    struct node *node = builder_node(builder, NODE_DECLARATOR, span);
    node->variable = declaration.kind == CXCursor_VarDecl ? build_variable(builder, declaration)
                                                          : ARENA_NEW(builder->arena, struct variable);

    cursor_list evaluated = {0}, parts = builder_children(builder, declaration);
    CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
    bool has_value = !clang_Cursor_isNull(value);
    LIST_EACH (part, parts)
        if (build_is_variable_size(builder, *part) && builder_span(builder, *part).first > span.first)
            LIST_PUSH(builder->scratch, evaluated, *part);
    if (has_value)
        LIST_PUSH(builder->scratch, evaluated, value);
    build_operands(builder, node, evaluated, SKIP_NONE);
    if (has_value && node->child_count > 0)
        node->children[node->child_count - 1]->role = ROLE_VALUE;
    return node;
}

static void build_declaration(struct builder *builder, struct node *node, cursor_list cursors)
{
    node_list declarators = {0};
    LIST_EACH (cursor, cursors) {
        bool is_automatic =
            cursor->kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclGlobalStorage(*cursor);
        if (!is_automatic && cursor->kind != CXCursor_TypedefDecl)
            continue;
        struct node *declarator = build_declarator(builder, *cursor);
        LIST_PUSH(builder->scratch, declarators, declarator);
    }
    node->kind = NODE_DECLARATION;
    builder_adopt(builder, node, declarators.items, declarators.count);
}

static void build_labelled(struct builder *builder, struct node *node, enum node_kind kind,
                           cursor_list cursors)
{
    node->kind = kind;
    node_list parts = {0};
    /* A label at the end of a block has an imaginary empty statement. */
    if (cursors.count > 0 && cursors.items[cursors.count - 1].kind != CXCursor_NullStmt)
        add_part(builder, &parts, cursors.items[cursors.count - 1], ROLE_BODY);
    adopt_and_extend(builder, node, parts);
}

/* A range, `case 1 ... 5:`, has one more cursor and gets no value. */
static void evaluate_case(struct node *node, cursor_list cursors)
{
    if (cursors.count != 2)
        return;
    struct node constant = {.converted = build_type(clang_getCursorType(cursors.items[0]))};
    build_evaluate(&constant, cursors.items[0]);
    node->has_value = constant.has_value;
    node->value = constant.value;
}

static void build_simple(struct builder *builder, struct node *node, enum node_kind kind, cursor_list cursors)
{
    node->kind = kind;
    take_semicolon(builder, node);
    build_operands(builder, node, cursors, kind == NODE_ASSEMBLY ? SKIP_ASSEMBLY : SKIP_NONE);
}

/* libclang does not show the labels that it may jump to. */
static bool is_assembly_goto(struct builder *builder, const struct node *node)
{
    for (uint32_t at = node->span.first; at < node->span.end && !is_token(builder, at, "("); at++)
        if (is_token(builder, at, "goto"))
            return true;
    return false;
}

static void build_by_kind(struct builder *builder, struct node *node, CXCursor cursor, cursor_list cursors)
{
    switch (cursor.kind) {
    case CXCursor_NullStmt:
        break;
    case CXCursor_CompoundStmt:
        build_block(builder, node, cursors);
        break;
    case CXCursor_DeclStmt:
        build_declaration(builder, node, cursors);
        break;
    case CXCursor_IfStmt:
        build_parts(builder, node, NODE_IF, cursors, "TBE");
        break;
    case CXCursor_WhileStmt:
        build_parts(builder, node, NODE_WHILE, cursors, "TB");
        break;
    case CXCursor_SwitchStmt:
        build_parts(builder, node, NODE_SWITCH, cursors, "TB");
        break;
    case CXCursor_DoStmt:
        take_semicolon(builder, node);
        build_parts(builder, node, NODE_DO, cursors, "BT");
        break;
    case CXCursor_ForStmt:
        build_for(builder, node, cursors);
        break;
    case CXCursor_CaseStmt:
        build_labelled(builder, node, NODE_CASE, cursors);
        evaluate_case(node, cursors);
        break;
    case CXCursor_DefaultStmt:
        build_labelled(builder, node, NODE_DEFAULT, cursors);
        break;
    case CXCursor_LabelStmt:
        node->name = builder_name(builder->arena, cursor);
        build_labelled(builder, node, NODE_LABEL, cursors);
        break;
    case CXCursor_GotoStmt:
        node->name = cursors.count > 0 ? builder_name(builder->arena, cursors.items[0]) : NULL;
        build_simple(builder, node, NODE_GOTO, cursors);
        break;
    case CXCursor_IndirectGotoStmt:
        /* The addresses may be in a static table, which is not in the tree. */
        builder->function->has_hidden_jumps = true;
        build_simple(builder, node, NODE_GOTO, cursors);
        break;
    case CXCursor_BreakStmt:
        build_simple(builder, node, NODE_BREAK, cursors);
        break;
    case CXCursor_ContinueStmt:
        build_simple(builder, node, NODE_CONTINUE, cursors);
        break;
    case CXCursor_ReturnStmt:
        build_simple(builder, node, NODE_RETURN, cursors);
        break;
    case CXCursor_GCCAsmStmt:
        builder->function->has_hidden_jumps |= is_assembly_goto(builder, node);
        build_simple(builder, node, NODE_ASSEMBLY, cursors);
        break;
    default:
        builder->trouble = SKIP_UNPARSED;
    }
}

static struct node *build_bare_statement(struct builder *builder, CXCursor cursor)
{
    if (clang_isExpression(cursor.kind)) {
        struct node *expression = build_expression(builder, cursor);
        struct node *node = builder_node(builder, NODE_EXPRESSION_STATEMENT, expression->span);
        take_semicolon(builder, node);
        builder_adopt(builder, node, &expression, 1);
        return node;
    }
    cursor_list cursors = builder_children(builder, cursor);
    struct span span = builder_span(builder, cursor);
    if (cursor.kind == CXCursor_UnexposedStmt && cursors.count == 1) {
        /* A statement with attributes. */
        struct node *node = build_bare_statement(builder, cursors.items[0]);
        if (span.first < node->span.first && span.first > builder->function->span.first)
            node->span.first = span.first;
        return node;
    }
    struct node *node = builder_node(builder, NODE_EMPTY, span);
    if (builder_descend(builder)) {
        build_by_kind(builder, node, cursor, cursors);
        builder->depth--;
    }
    return node;
}

struct node *build_statement(struct builder *builder, CXCursor cursor)
{
    struct node *node = build_bare_statement(builder, cursor);
    pragmas_bind(builder->source, node);
    return node;
}
