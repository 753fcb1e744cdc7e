#include "compile/parse/type_tests.h"

static bool is_test(const struct source *source, uint32_t token)
{
    return SOURCE_TOKEN_IS_ONE_OF(source, token, "_Generic", "__builtin_types_compatible_p");
}

static bool is_in(const struct map *names, const struct source *source, uint32_t index)
{
    const struct token *token = &source->tokens.items[index];
    return token->kind == TOKEN_WORD && map_find(names, source->text.bytes + token->offset, token->length);
}

/* A few other words before a colon pass for one too, which does no harm. */
static void find_bit_fields(struct type_tests *tests)
{
    const struct source *source = tests->source;
    for (uint32_t i = 1; i < source->tokens.count; i++) {
        const struct token *token = &source->tokens.items[i];
        if (token->kind == TOKEN_WORD && source_token_is(source, i + 1, ":") &&
            (token[-1].kind == TOKEN_WORD || SOURCE_TOKEN_IS_ONE_OF(source, i - 1, ",", ")", "}")))
            map_slot(&tests->bit_fields, source->text.bytes + token->offset, token->length, 1);
    }
}

struct type_tests type_tests_start(struct arena *arena, const struct source *source)
{
    static const char *const types[] = {"_Float32", "_Float64", "_Float32x", "_Float64x"};
    struct type_tests tests = {.float_names.arena = arena, .bit_fields.arena = arena};
    for (uint32_t i = 0; i < source->tokens.count && !tests.source; i++)
        tests.source = is_test(source, i) ? source : NULL;
    if (!tests.source)
        return tests;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        map_add(&tests.float_names, types[i]);
    if (source_defines(source, "__aarch64__"))
        map_add(&tests.float_names, "_Float128");
    find_bit_fields(&tests);
    return tests;
}

/* The C library's macros list the types as associations, which says nothing of the operand. */
static bool names_float(const struct type_tests *tests, struct span span)
{
    for (uint32_t i = span.first; i < span.end; i++)
        if (is_in(&tests->float_names, tests->source, i) &&
            !(source_token_is(tests->source, i - 1, ",") && source_token_is(tests->source, i + 1, ":")))
            return true;
    return false;
}

void type_tests_note(struct type_tests *tests, const char *name, struct span declaration)
{
    if (tests->source && names_float(tests, declaration))
        map_add(&tests->float_names, name);
}

static bool asks_for_bit_field(const struct type_tests *tests, uint32_t test)
{
    const struct source *source = tests->source;
    uint32_t typeof_end = 0;
    for (uint32_t i = test, end = source_closing(source, test + 1); i < end; i++) {
        if (i >= typeof_end && source_token_is_typeof(source, i))
            typeof_end = source_closing(source, i + 1);
        if (i < typeof_end && SOURCE_TOKEN_IS_ONE_OF(source, i - 1, ".", ">") &&
            is_in(&tests->bit_fields, source, i))
            return true;
    }
    return false;
}

bool type_tests_are_doubtful(const struct type_tests *tests, struct span span)
{
    bool has_test = false;
    for (uint32_t i = span.first; i < span.end && tests->source; i++) {
        if (!is_test(tests->source, i))
            continue;
        if (asks_for_bit_field(tests, i))
            return true;
        has_test = true;
    }
    return has_test && names_float(tests, span);
}
