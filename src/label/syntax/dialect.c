#include "label/syntax/dialect.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *macro, *pointer_bytes, *triple;
    enum architecture architecture;
} targets[] = {
    {"__x86_64__", "8", "x86_64-linux-gnu", ARCHITECTURE_X86_64},
    {"__i386__", "4", "i686-linux-gnu", ARCHITECTURE_I386},
    {"__aarch64__", "8", "aarch64-linux-gnu", ARCHITECTURE_AARCH64},
};

static bool detect_target(struct arena *arena, const struct source *source, struct dialect *dialect)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (source_defines(source, "__linux__") && source_defines(source, targets[i].macro) &&
            string_equals(source_macro_value(source, "__SIZEOF_POINTER__"), targets[i].pointer_bytes)) {
            dialect->architecture = targets[i].architecture;
            STRINGS_ADD(arena, &dialect->parser_flags, "-target", targets[i].triple);
            return true;
        }
    }
    return false;
}

/* What came after C23 is read as C23, so that its new syntax is an error and is not misread. */
static const char *standard_flag(struct arena *arena, const struct source *source, struct dialect *dialect)
{
    long version = strtol(source_macro_value(source, "__STDC_VERSION__"), NULL, 10);
    /* C23's keywords came after the drafts that gcc 12 and clang 14 call c2x. */
    bool has_keywords = source_defines(source, "__clang__")
                            ? strtol(source_macro_value(source, "__clang_major__"), NULL, 10) >= 15
                            : strtol(source_macro_value(source, "__GNUC__"), NULL, 10) >= 13;
    dialect->is_c23 = version > 201710 && has_keywords;
    const char *year = version < 199901 ? "89" : version < 201112 ? "99" : dialect->is_c23 ? "23" : "17";
    return string_format(arena, "-std=%s%s", source_defines(source, "__STRICT_ANSI__") ? "c" : "gnu", year);
}

static void note_sanitizers(struct arena *arena, const char *list, struct dialect *dialect)
{
    char *rest = arena_string(arena, list);
    for (const char *name = strsep(&rest, ","); name; name = strsep(&rest, ",")) {
        dialect->checks_memory |= string_ends_with(name, "memory");
        dialect->checks_accesses |= string_starts_with(name, "undefined") || strstr(name, "bounds") ||
                                    string_equals(name, "alignment") || string_equals(name, "object-size");
        dialect->checks_threads |= string_equals(name, "thread");
        dialect->checks_defined_code |=
            string_equals(name, "integer") || string_starts_with(name, "unsigned-") ||
            string_starts_with(name, "implicit-") || string_equals(name, "pointer-compare");
    }
}

/* source_read expands only macros without parameters, and clang would ignore the pragma with a mere warning.
 */
static bool has_macro_in_pack_pragma(const struct source *source)
{
    for (uint32_t i = 0; i < source->tokens.count; i++) {
        if (!source_is_pragma(source, i, "pack"))
            continue;
        const struct token *pragma = &source->tokens.items[i];
        struct lexer lexer = lexer_start(source->text.bytes + pragma->offset + 1, pragma->length - 1);
        for (struct token word; lexer_next(&lexer, &word);)
            if (map_find(&source->macro_names, lexer.text + word.offset, word.length))
                return true;
    }
    return false;
}

bool dialect_detect(struct arena *arena, const struct source *source, string_list flags,
                    struct dialect *dialect, struct error *error)
{
    *dialect = (struct dialect){.is_clang = source_defines(source, "__clang__"),
                                .is_optimising = source_defines(source, "__OPTIMIZE__"),
                                .avoids_asm = source_defines(source, DIALECT_NO_ASM)};
    if (!detect_target(arena, source, dialect))
        return FAIL(error, "the target is not Linux on x86-64, i386 or AArch64");
    if (dialect->is_clang && has_macro_in_pack_pragma(source))
        return FAIL(
            error,
            "a #pragma pack names a macro with parameters, which clang does not expand when it preprocesses");
    dialect->has_excess_precision =
        dialect->architecture != ARCHITECTURE_AARCH64 && !source_defines(source, "__SSE2_MATH__");
    STRINGS_ADD(arena, &dialect->parser_flags, standard_flag(arena, source, dialect),
                source_defines(source, "__CHAR_UNSIGNED__") ? "-funsigned-char" : "-fsigned-char");

    /* AFL++'s compilers add sanitizers behind our back. */
    dialect->checks_memory = getenv("AFL_USE_MSAN") != NULL;
    dialect->checks_accesses = getenv("AFL_USE_UBSAN") != NULL;
    dialect->checks_threads = getenv("AFL_USE_TSAN") != NULL;
    LIST_EACH (flag, flags) {
        if (string_starts_with(*flag, "-fsanitize="))
            note_sanitizers(arena, *flag + strlen("-fsanitize="), dialect);
        else
            strings_add(arena, &dialect->parser_flags, *flag);
    }
    return true;
}
