/* gcc gives the value of a bit-field a type of its own, where clang gives it the declared one. A program that
 * asks for such a type, with typeof, __auto_type, sizeof or _Generic, gets an answer that libclang does not
 * know, and the answer can spread to any type or constant. So whatever asks is disputed, and so is whatever
 * names a declaration that is. */
#include "compile/parse/builder.h"

struct search {
    const struct builder *builder;
    struct map seen;
    bool is_found;
};

/* Where it is written, even in `_Atomic(...)`, which libclang is given as a macro. */
static uint32_t token_of(const struct builder *builder, CXCursor cursor)
{
    unsigned offset = 0;
    clang_getFileLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &offset);
    return source_token_at(builder->source, builder_offset_in_source(offset));
}

static enum CXChildVisitResult take_first(CXCursor cursor, CXCursor parent, CXClientData first)
{
    (void)parent;
    *(CXCursor *)first = cursor;
    return CXChildVisit_Break;
}

/* The expression whose type the cursor asks for, or a cursor that is no expression. */
static CXCursor asked_about(const struct builder *builder, CXCursor cursor)
{
    CXCursor operand = clang_getNullCursor();
    if (cursor.kind == CXCursor_UnaryExpr || cursor.kind == CXCursor_GenericSelectionExpr)
        clang_visitChildren(cursor, take_first, &operand);
    else if (cursor.kind == CXCursor_VarDecl && clang_getCursorType(cursor).kind == CXType_Auto)
        operand = clang_Cursor_getVarDeclInitializer(cursor);
    else if (cursor.kind == CXCursor_ParenExpr &&
             source_token_is_typeof(builder->source, token_of(builder, cursor) - 1))
        operand = cursor;
    return operand;
}

static bool has_disputed_type(const struct builder *builder, CXCursor expression)
{
    /* These nodes and their variables are no part of any function. */
    struct arena *arena = arena_new();
    struct function function = {.span = builder_span(builder, expression)};
    struct builder probe = {.arena = arena,
                            .scratch = arena,
                            .source = builder->source,
                            .variables.arena = arena,
                            .callees.arena = arena,
                            .function = &function};
    const struct node *node = build_expression(&probe, expression);
    bool has = node->is_type_uncertain || node_yields_bit_field(node);
    arena_free(arena);
    return has;
}

static bool names_disputed(const struct builder *builder, CXCursor cursor)
{
    if (builder->disputed.count == 0 ||
        (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_MemberRefExpr &&
         !clang_isReference(cursor.kind)))
        return false;
    uint32_t name = token_of(builder, clang_getCursorReferenced(cursor));
    LIST_EACH (span, builder->disputed)
        if (name >= span->first && name < span->end)
            return true;
    return false;
}

static bool is_disputed_itself(const struct builder *builder, CXCursor cursor)
{
    if (names_disputed(builder, cursor))
        return true;
    CXCursor operand = asked_about(builder, cursor);
    /* sizeof(char[n]) shows n, but does not ask for its type. */
    return clang_isExpression(operand.kind) &&
           !source_token_is(builder->source, builder_span(builder, operand).first - 1, "[") &&
           has_disputed_type(builder, operand);
}

/* libclang shows `a` in `a ?: b` three times, the size in sizeof(int[n]) twice, and a structure again under
 * each declarator. Where these nest, following each would take exponential time. */
static bool is_repeat(struct search *search, CXCursor cursor, CXCursor parent)
{
    /* An expression that has to be constant is shown as its own child, and only there are its parts. */
    if (clang_equalCursors(cursor, parent))
        return false;
    if (cursor.kind != CXCursor_UnexposedExpr && cursor.kind != CXCursor_UnaryExpr &&
        !clang_isDeclaration(cursor.kind))
        return false;
    bool *is_seen = map_slot(&search->seen, &cursor, sizeof cursor, sizeof *is_seen), was_seen = *is_seen;
    *is_seen = true;
    return was_seen;
}

static enum CXChildVisitResult look_at(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct search *search = data;
    /* A function's body says nothing of its type. */
    if ((parent.kind == CXCursor_FunctionDecl && cursor.kind == CXCursor_CompoundStmt) ||
        is_repeat(search, cursor, parent))
        return CXChildVisit_Continue;
    search->is_found |= is_disputed_itself(search->builder, cursor);
    return search->is_found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool disputes_touch(const struct builder *builder, CXCursor cursor)
{
    if (builder->is_clang)
        return false;
    struct search search = {
        .builder = builder, .seen.arena = arena_new(), .is_found = is_disputed_itself(builder, cursor)};
    clang_visitChildren(cursor, look_at, &search);
    arena_free(search.seen.arena);
    return search.is_found;
}

static struct span without_body(struct builder *builder, CXCursor declaration)
{
    struct span span = builder_span(builder, declaration);
    if (declaration.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(declaration))
        return span;
    cursor_list parts = builder_children(builder, declaration);
    if (parts.count > 0 && parts.items[parts.count - 1].kind == CXCursor_CompoundStmt)
        span.end = builder_span(builder, parts.items[parts.count - 1]).first;
    return span;
}

void disputes_find(struct builder *builder, cursor_list declarations)
{
    if (builder->is_clang)
        return;
    struct type_tests *tests = &builder->type_tests;
    *tests = type_tests_start(builder->scratch, builder->source);
    LIST_EACH (declaration, declarations) {
        struct span head = tests->source ? without_body(builder, *declaration) : (struct span){0};
        if (tests->source)
            type_tests_note(tests, builder_name(builder->scratch, *declaration), head);
        if (type_tests_are_doubtful(tests, head) || disputes_touch(builder, *declaration))
            LIST_PUSH(builder->scratch, builder->disputed, builder_span(builder, *declaration));
    }
}
