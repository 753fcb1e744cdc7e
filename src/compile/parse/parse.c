#include "compile/parse/parse.h"

#include "compile/parse/accounting.h"
#include "compile/parse/builder.h"
#include "compile/parse/initialised.h"
#include "label/syntax/effects.h"

#include <stdlib.h>
#include <string.h>

static const char unit_name[] = "finecov-input.c";

/* Makes gcc's headers readable to clang. */
static const char *const gcc_flags[] = {
    "-D_Float32=float",        "-D_Float64=double",
    "-D_Float32x=double",      "-D_Float64x=long double",
    "-D__float80=long double", "-D__malloc__(...)=__malloc__",
    "-D_Fc_aq_=volatile",      "-D_Fc_as_(...)=__typeof__(__VA_ARGS__) volatile",
};

/* gcc's stdatomic.h applies builtins to _Atomic objects, which clang refuses. To us atomic is as good as
 * volatile, and replacing the keyword by macros of the same length moves no token. */
static void replace_atomics(const struct source *source, char *text)
{
    for (uint32_t i = 0; i < source->tokens.count; i++) {
        const struct token *token = &source->tokens.items[i];
        if (source_token_is(source, i, "_Atomic"))
            memcpy(text + token->offset, source_token_is(source, i + 1, "(") ? "_Fc_as_" : "_Fc_aq_",
                   token->length);
    }
}

/* C23 has no implicit declarations, so a builtin that only the real compiler knows would be an error. The
 * processor's own are left out, since libclang denies having those that its flags do not enable. */
static void declare_builtins(const struct source *source, struct text *prefix)
{
    struct map seen = {.arena = prefix->arena};
    for (uint32_t i = 0; i < source->tokens.count; i++) {
        const struct token *token = &source->tokens.items[i];
        const char *start = source->text.bytes + token->offset;
        if (!string_starts_with(start, "__builtin_") || string_starts_with(start, "__builtin_ia32_") ||
            source_token_is(source, i, "__builtin_va_list") || !source_token_is(source, i + 1, "("))
            continue;
        const char *name = arena_copy(prefix->arena, start, token->length);
        if (!map_add(&seen, name))
            continue;
        const char *lines =
            string_format(prefix->arena, "#if !__has_builtin(%s)\nint %s(...);\n#endif\n", name, name);
        if (prefix->length + strlen(lines) < BUILDER_PREFIX_BYTES)
            text_add(prefix, lines);
    }
}

static struct text text_for_libclang(struct arena *arena, const struct source *source,
                                     const struct dialect *dialect)
{
    struct text text = {.arena = arena};
    text_reserve(&text, BUILDER_PREFIX_BYTES + source->text.length);
    if (dialect->is_c23)
        declare_builtins(source, &text);
    text_add_format(&text, "%*s\n", (int)(BUILDER_PREFIX_BYTES - 1 - text.length), "");
    text_add_bytes(&text, source->text.bytes, source->text.length);
    if (!dialect->is_clang)
        replace_atomics(source, text.bytes + BUILDER_PREFIX_BYTES);
    return text;
}

static CXTranslationUnit parse_text(struct arena *arena, CXIndex index, const struct source *source,
                                    const struct dialect *dialect)
{
    string_list flags = {0};
    STRINGS_ADD(arena, &flags, "-x", "c", "-undef", "-nostdinc", "-Wno-everything", "-ferror-limit=0",
                "-fbracket-depth=2048", "-fno-spell-checking");
    strings_add_all(arena, &flags, dialect->parser_flags);
    struct text text = text_for_libclang(arena, source, dialect);
    struct CXUnsavedFile file = {unit_name, text.bytes, text.length};
    if (!dialect->is_clang) {
        for (size_t i = 0; i < COUNT_OF(gcc_flags); i++)
            strings_add(arena, &flags, gcc_flags[i]);
        strings_add(arena, &flags,
                    dialect->architecture == ARCHITECTURE_AARCH64 ? "-D_Float128=long double"
                                                                  : "-D_Float128=__float128");
    }
    CXTranslationUnit unit = NULL;
    clang_parseTranslationUnit2(index, unit_name, flags.items, (int)flags.count, &file, 1,
                                CXTranslationUnit_KeepGoing, &unit);
    return unit;
}

static complaint_list list_errors(struct arena *arena, CXTranslationUnit unit, const struct source *source)
{
    complaint_list errors = {0};
    CXDiagnosticSet diagnostics = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(diagnostics); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(diagnostics, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            CXString message = clang_getDiagnosticSpelling(diagnostic);
            LIST_PUSH(arena, errors,
                      (struct complaint){
                          source_token_at(source, builder_offset(clang_getDiagnosticLocation(diagnostic))),
                          arena_string(arena, clang_getCString(message))});
            clang_disposeString(message);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}

/* For each token, how many errors come before it. */
static uint32_t *count_errors(struct arena *arena, complaint_list errors, const struct source *source)
{
    uint32_t *before = ARENA_ARRAY(arena, uint32_t, source->tokens.count + 2);
    LIST_EACH (error, errors)
        before[error->token + 1]++;
    for (size_t i = 1; i <= source->tokens.count; i++)
        before[i] += before[i - 1];
    return before;
}

static bool calls(const struct node *node, const char *name)
{
    bool does = node->kind == NODE_FUNCTION && string_equals(node->name, name);
    for (uint32_t i = 0; i < node->child_count && !does; i++)
        does = calls(node->children[i], name);
    return does;
}

static bool relies_on_inlining(struct builder *builder, CXCursor cursor, const struct function *function)
{
    static const char *const hindrances[] = {
        "noinline",           "always_inline",        "target",
        "optimize",           "no_sanitize",          "no_sanitize_address",
        "no_sanitize_thread", "no_sanitize_undefined"};
    if (!clang_Cursor_isFunctionInlined(cursor) || clang_getCursorLinkage(cursor) != CXLinkage_External ||
        clang_Cursor_isVariadic(cursor) || function->has_hidden_jumps ||
        (function->body->effects & EFFECT_RETURNS_TWICE) || calls(function->body, function->name))
        return false;
    for (size_t i = 0; i < COUNT_OF(hindrances); i++)
        if (build_has_attribute(builder, cursor, hindrances[i]))
            return false;
    return true;
}

static void build_function(struct builder *builder, CXCursor cursor, const uint32_t *errors_before,
                           struct function *function)
{
    builder->function = function;
    builder->is_too_deep = false;
    builder->trouble = clang_isInvalidDeclaration(cursor) ? SKIP_UNPARSED : SKIP_NONE;
    function->name = builder_name(builder->arena, cursor);
    function->result = build_type(clang_getCursorResultType(cursor));
    function->is_private = clang_getCursorLinkage(cursor) == CXLinkage_Internal &&
                           !build_has_attribute(builder, cursor, "overloadable") &&
                           !build_has_attribute(builder, cursor, "target");
    cursor_list parts = builder_children(builder, cursor);
    if (parts.count > 0 && parts.items[parts.count - 1].kind == CXCursor_CompoundStmt) {
        CXCursor body = parts.items[parts.count - 1];
        if (builder->trouble == SKIP_NONE &&
            (type_tests_are_doubtful(&builder->type_tests, function->span) ||
             disputes_touch(builder, cursor) || disputes_touch(builder, body)))
            builder->trouble = SKIP_TYPE;
        function->body = build_statement(builder, body);
    } else {
        function->body = builder_node(builder, NODE_BLOCK, function->span);
        builder->trouble = SKIP_UNPARSED;
    }
    /* An error in an attribute before the name is one that gcc does not have, and says nothing of the body.
     */
    uint32_t name = source_token_at(builder->source, builder_offset(clang_getCursorLocation(cursor)));
    if (errors_before[function->span.end] != errors_before[name] ||
        (builder->trouble == SKIP_NONE && !accounting_is_complete(builder->source, function->body)))
        builder->trouble = SKIP_UNPARSED;
    if (builder->is_too_deep)
        builder->trouble = SKIP_NESTING;
    function->has_own_target = build_has_attribute(builder, cursor, "target");
    function->is_unsanitized = build_has_attribute(builder, cursor, "no_sanitize_address") ||
                               build_has_attribute_with(builder, cursor, "no_sanitize", "\"address\"");
    if (build_has_attribute(builder, cursor, "naked"))
        builder->trouble = SKIP_NAKED;
    if (builder->trouble != SKIP_NONE)
        function->body->skip_reason = builder->trouble;
}

static bool is_wanted(const struct source *source, const bool *wants_header, struct span span)
{
    if (span.first >= span.end)
        return false;
    uint32_t file = source->tokens.items[span.end - 1].file;
    return !source->files.items[file].is_system || (wants_header && wants_header[file]);
}

static void list_globals(struct builder *builder, cursor_list declarations, const bool *wants_header,
                         global_list *globals)
{
    LIST_EACH (cursor, declarations) {
        if (cursor->kind != CXCursor_VarDecl && cursor->kind != CXCursor_FunctionDecl)
            continue;
        struct span span = builder_span(builder, *cursor);
        if (is_wanted(builder->source, wants_header, span))
            LIST_PUSH(builder->arena, *globals,
                      (struct global){builder_name(builder->arena, *cursor), span,
                                      cursor->kind == CXCursor_FunctionDecl,
                                      clang_getCursorLinkage(*cursor) == CXLinkage_Internal,
                                      clang_isCursorDefinition(*cursor)});
    }
}

/* After an error in its head, libclang may skip a function whole. */
static void add_lost_functions(struct builder *builder, const bool *wants_header, function_list *functions)
{
    const struct source *source = builder->source;
    definition_site_list definitions = accounting_find_definitions(builder->scratch, source);
    size_t known = 0, known_count = functions->count;
    LIST_EACH (definition, definitions) {
        while (known < known_count && functions->items[known].span.end <= definition->body.first)
            known++;
        if ((known < known_count && functions->items[known].span.first <= definition->body.first) ||
            !is_wanted(source, wants_header, definition->span))
            continue;
        const struct token *name = &source->tokens.items[definition->name];
        struct function function = {
            .name = arena_copy(builder->arena, source->text.bytes + name->offset, name->length),
            .span = definition->span};
        builder->function = &function;
        function.body = builder_node(builder, NODE_BLOCK, definition->body);
        function.body->skip_reason = SKIP_UNPARSED;
        LIST_PUSH(builder->arena, *functions, function);
    }
}

static void build_functions(struct builder *builder, CXTranslationUnit unit, const struct dialect *dialect,
                            const bool *wants_header, struct parsed *parsed)
{
    const struct source *source = builder->source;
    struct arena *outer_scratch = builder->scratch;
    const uint32_t *errors_before = count_errors(outer_scratch, parsed->complaints, source);
    for (uint32_t i = 0; i < source->tokens.count; i++)
        if (source_is_pragma(source, i, "weak"))
            LIST_PUSH(outer_scratch, builder->weak_pragmas, i);
    cursor_list declarations = builder_children(builder, clang_getTranslationUnitCursor(unit));
    disputes_find(builder, declarations);
    LIST_EACH (cursor, declarations)
        if (cursor->kind == CXCursor_VarDecl)
            build_global(builder, *cursor);
    list_globals(builder, declarations, wants_header, &parsed->globals);

    LIST_EACH (cursor, declarations) {
        if (cursor->kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(*cursor))
            continue;
        struct function function = {.span = builder_span(builder, *cursor)};
        uint32_t last = function.span.end - 1;
        /* An alias or an ifunc counts as a definition, but has no body. */
        if (!is_wanted(source, wants_header, function.span) ||
            (!source_token_is(source, last, "}") && !source_token_is(source, last, ">")))
            continue;
        builder->scratch = arena_new();
        build_function(builder, *cursor, errors_before, &function);
        effects_find(&function, dialect);
        function.relies_on_inlining =
            dialect->is_optimising && relies_on_inlining(builder, *cursor, &function);
        initialised_find(builder->scratch, &function);
        arena_free(builder->scratch);
        LIST_PUSH(builder->arena, parsed->functions, function);
    }
    builder->scratch = outer_scratch;
    add_lost_functions(builder, wants_header, &parsed->functions);
    builder->function = NULL;
}

bool parse_functions(struct arena *arena, const struct source *source, const struct dialect *dialect,
                     const bool *wants_header, struct parsed *parsed, struct error *error)
{
    *parsed = (struct parsed){0};
    struct builder builder = {.arena = arena,
                              .scratch = arena_new(),
                              .source = source,
                              .is_clang = dialect->is_clang,
                              .variables.arena = arena,
                              .callees.arena = arena};
    /* Its own thread has a small stack, and its own handlers could not survive the overflow of one. */
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = parse_text(builder.scratch, index, source, dialect);
    if (unit) {
        parsed->complaints = list_errors(arena, unit, source);
        build_functions(&builder, unit, dialect, wants_header, parsed);
        clang_disposeTranslationUnit(unit);
    }
    clang_disposeIndex(index);
    arena_free(builder.scratch);
    return unit != NULL || FAIL(error, "libclang could not parse it");
}
