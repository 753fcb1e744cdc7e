/* Types, variables and functions, as libclang knows them. */
#include "compile/parse/builder.h"

#include <string.h>

static const struct {
    enum type_kind kind;
    bool is_signed;
} types[] = {
    [CXType_Bool] = {TYPE_BOOL, false},
    [CXType_Char_U] = {TYPE_CHAR, false},
    [CXType_Char_S] = {TYPE_CHAR, true},
    [CXType_UChar] = {TYPE_UNSIGNED_CHAR, false},
    [CXType_SChar] = {TYPE_SIGNED_CHAR, true},
    [CXType_UShort] = {TYPE_UNSIGNED_SHORT, false},
    [CXType_Short] = {TYPE_SHORT, true},
    [CXType_UInt] = {TYPE_UNSIGNED, false},
    [CXType_Int] = {TYPE_INT, true},
    [CXType_ULong] = {TYPE_UNSIGNED_LONG, false},
    [CXType_Long] = {TYPE_LONG, true},
    [CXType_ULongLong] = {TYPE_UNSIGNED_LONG_LONG, false},
    [CXType_LongLong] = {TYPE_LONG_LONG, true},
    [CXType_UInt128] = {TYPE_UNSIGNED_INT128, false},
    [CXType_Int128] = {TYPE_INT128, true},
    [CXType_Float] = {TYPE_FLOAT, false},
    [CXType_Double] = {TYPE_DOUBLE, false},
    [CXType_LongDouble] = {TYPE_LONG_DOUBLE, false},
    [CXType_Float128] = {TYPE_ODD_FLOATING, false},
    [CXType_Half] = {TYPE_ODD_FLOATING, false},
    [CXType_Float16] = {TYPE_ODD_FLOATING, false},
    [CXType_BFloat16] = {TYPE_ODD_FLOATING, false},
    [CXType_Complex] = {TYPE_COMPLEX, false},
    [CXType_Pointer] = {TYPE_POINTER, false},
    [CXType_Record] = {TYPE_RECORD, false},
    [CXType_ConstantArray] = {TYPE_ARRAY, false},
    [CXType_IncompleteArray] = {TYPE_ARRAY, false},
    [CXType_VariableArray] = {TYPE_ARRAY, false},
    [CXType_Vector] = {TYPE_VECTOR, false},
    [CXType_ExtVector] = {TYPE_VECTOR, false},
    /* The one canonical type of C that libclang has no kind for. */
    [CXType_Unexposed] = {TYPE_ODD_INTEGER, false},
};

struct type build_type(CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Atomic)
        return build_type(clang_Type_getValueType(type));
    if (type.kind == CXType_Enum)
        return build_type(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    if ((size_t)type.kind >= COUNT_OF(types))
        return (struct type){.kind = TYPE_OTHER};
    struct type result = {.kind = (uint8_t)types[type.kind].kind, .is_signed = types[type.kind].is_signed};
    if (type_is_integer(result))
        result.bits = result.kind == TYPE_BOOL ? 1 : (uint8_t)(clang_Type_getSizeOf(type) * 8);
    return result;
}

bool build_is_volatile(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_Atomic || clang_isVolatileQualifiedType(type);
}

/* Most attributes are unexposed, so they are recognised by their first word. */
static bool has_token(const struct source *source, struct span span, const char *text)
{
    for (uint32_t i = span.first; i < span.end; i++)
        if (source_token_is(source, i, text))
            return true;
    return false;
}

bool build_has_attribute(struct builder *builder, CXCursor declaration, const char *name)
{
    return build_has_attribute_with(builder, declaration, name, NULL);
}

bool build_has_attribute_with(struct builder *builder, CXCursor declaration, const char *name,
                              const char *argument)
{
    if (!clang_Cursor_hasAttrs(declaration))
        return false;
    const char *reserved_name = string_format(builder->scratch, "__%s__", name);
    cursor_list parts = builder_children(builder, declaration);
    LIST_EACH (part, parts) {
        if (!clang_isAttribute(part->kind))
            continue;
        struct span span = builder_span(builder, *part);
        enum { SCOPE_TOKENS = 3 }; /* gnu : : */
        uint32_t word =
            span.first + (source_token_is(builder->source, span.first + 1, ":") ? SCOPE_TOKENS : 0);
        if ((source_token_is(builder->source, word, name) ||
             source_token_is(builder->source, word, reserved_name)) &&
            (!argument || has_token(builder->source, span, argument)))
            return true;
    }
    return false;
}

static enum CXVisitorResult note_flexible_member(CXCursor field, CXClientData variable)
{
    ((struct variable *)variable)->has_flexible_member =
        clang_getCanonicalType(clang_getCursorType(field)).kind == CXType_IncompleteArray;
    return CXVisit_Continue;
}

struct variable *build_variable(struct builder *builder, CXCursor declaration)
{
    if (clang_isInvalidDeclaration(declaration))
        builder->trouble = SKIP_UNPARSED;
    uint32_t key = builder_offset(clang_getCursorLocation(clang_getCanonicalCursor(declaration)));
    struct variable *variable = map_find(&builder->variables, &key, sizeof key);
    if (variable)
        return variable;
    variable = map_slot(&builder->variables, &key, sizeof key, sizeof *variable);
    variable->is_parameter = declaration.kind == CXCursor_ParmDecl;
    variable->is_local = !clang_Cursor_hasVarDeclGlobalStorage(declaration);
    if (variable->is_local && builder->function) {
        variable->index = builder->function->local_count++;
        variable->is_escaped = build_has_attribute(builder, declaration, "cleanup");
    } else {
        variable->is_defined = clang_Cursor_getStorageClass(declaration) == CX_SC_Static;
        variable->is_elusive = clang_getCursorTLSKind(declaration) != CXTLS_None;
        clang_Type_visitFields(clang_getCanonicalType(clang_getCursorType(declaration)), note_flexible_member,
                               variable);
    }
    return variable;
}

void build_global(struct builder *builder, CXCursor declaration)
{
    struct variable *variable = build_variable(builder, declaration);
    variable->is_defined |=
        clang_Cursor_getStorageClass(declaration) != CX_SC_Extern || clang_isCursorDefinition(declaration);
    variable->is_elusive |= build_has_attribute(builder, declaration, "weak") ||
                            build_has_attribute(builder, declaration, "weakref") ||
                            build_has_attribute(builder, declaration, "alias");
    LIST_EACH (pragma, builder->weak_pragmas) {
        const char *words =
            string_format(builder->scratch, "weak %s", builder_name(builder->scratch, declaration));
        variable->is_elusive |= source_is_pragma(builder->source, *pragma, words);
    }
}

static bool is_named_like_setjmp(const char *name)
{
    static const char *const names[] = {"setjmp", "sigsetjmp",  "builtin_setjmp",
                                        "vfork",  "getcontext", "savectx"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equals(name + strspn(name, "_"), names[i]))
            return true;
    return false;
}

static bool sets_errno_though_pure(const char *name)
{
    return string_equals(name, "atoi") || string_equals(name, "atol") || string_equals(name, "atoll") ||
           string_equals(name, "atof");
}

/* GNU's attribute becomes part of the type. */
static bool never_returns(struct builder *builder, CXCursor declaration)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
    if (clang_getResultType(type).kind != CXType_Void)
        return false;
    CXString spelling = clang_getTypeSpelling(type);
    bool is_in_type = string_ends_with(clang_getCString(spelling), "__attribute__((noreturn))");
    clang_disposeString(spelling);
    return is_in_type || build_has_attribute(builder, declaration, "_Noreturn") ||
           build_has_attribute(builder, declaration, "noreturn");
}

const struct callee *build_callee(struct builder *builder, CXCursor declaration)
{
    if (clang_isInvalidDeclaration(declaration))
        builder->trouble = SKIP_UNPARSED;
    const char *name = builder_name(builder->scratch, declaration);
    struct callee *callee = map_slot(&builder->callees, name, strlen(name), sizeof *callee);
    if (callee->name)
        return callee;
    callee->name = arena_string(builder->arena, name);
    callee->effects = EFFECT_CALLS;
    callee->never_returns =
        never_returns(builder, declaration) && !string_equals(name, "__builtin_unreachable");
    if (!build_has_attribute(builder, declaration, "const"))
        callee->effects |= EFFECT_READS_MEMORY;
    if (sets_errno_though_pure(name) || (!build_has_attribute(builder, declaration, "const") &&
                                         !build_has_attribute(builder, declaration, "pure")))
        callee->effects |= EFFECT_WRITES_MEMORY;
    if (is_named_like_setjmp(name) || build_has_attribute(builder, declaration, "returns_twice"))
        callee->effects |= EFFECT_RETURNS_TWICE;
    if (clang_Cursor_isNull(clang_getCursorDefinition(declaration)) &&
        !string_starts_with(name, "__builtin_") &&
        !clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)))
        callee->effects |= EFFECT_NEEDS_LINKING;
    /* libclang declares a builtin that it does not know as `int f()`, and in C23 the prefix does. */
    CXType type = clang_getCursorType(declaration);
    callee->is_unknown_builtin =
        string_starts_with(name, "__builtin_") &&
        (type.kind == CXType_FunctionNoProto || builder_offset(clang_getCursorLocation(declaration)) == 0) &&
        clang_getResultType(type).kind == CXType_Int && !string_starts_with(name, "__builtin_is") &&
        !string_starts_with(name, "__builtin_signbit") && !string_equals(name, "__builtin_fpclassify");
    /* So it does an undeclared function, where the real compiler may know one of the C library. */
    struct span span = builder_span(builder, declaration);
    callee->is_type_guessed =
        callee->is_unknown_builtin || (type.kind == CXType_FunctionNoProto && span.end <= span.first + 1 &&
                                       !string_starts_with(name, "__builtin_") &&
                                       clang_Cursor_isNull(clang_getCursorDefinition(declaration)));
    return callee;
}
