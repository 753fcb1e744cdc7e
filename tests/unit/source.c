#include "label/syntax/source.h"

#include "unit.h"

#include <string.h>

static struct source read_text(struct arena *arena, const char *text)
{
    struct source source;
    struct error error;
    assert_true(source_read(arena, text, strlen(text), &source, &error));
    return source;
}

static void tokens_know_their_places(void **state)
{
    struct source source =
        read_text(*state, "# 0 \"a\\\"\\303\\251.c\"\n#define A(x) x\n# 1 \"b.h\" 1 3\none\n"
                          "# 7 \"a\\\"\\303\\251.c\" 2\n\ntwo\n# 8 \"a\\\"\\303\\251.c\" 3\nthree\n");
    assert_string_equal(source.files.items[0].name, "a\"\xc3\xa9.c");
    assert_false(source.files.items[0].is_system);
    assert_true(source.files.items[1].is_system);
    assert_int_equal(source.tokens.count, 3);
    assert_int_equal(source.tokens.items[0].file, 1);
    assert_int_equal(source.tokens.items[1].line, 8);
    assert_int_equal(source.tokens.items[2].line, 8);
    assert_string_equal(source_macro_value(&source, "A"), "(x) x");
    assert_non_null(strstr(source.text.bytes, "\ntwo three\n"));
    assert_null(strstr(source.text.bytes, "define"));
}

static void pragmas_are_matched_by_words(void **state)
{
    struct source source = read_text(*state, "# 1 \"a.c\"\n#pragma  GCC unroll 4\n");
    assert_true(source_is_pragma(&source, 0, "GCC unroll"));
    assert_false(source_is_pragma(&source, 0, "GCC un"));
    assert_false(source_is_pragma(&source, 1, "GCC"));
}

static void text_without_markers_is_refused(void **state)
{
    struct source source;
    struct error error;
    assert_false(source_read(*state, "int a;", 6, &source, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(tokens_know_their_places), TEST(pragmas_are_matched_by_words),
                                       TEST(text_without_markers_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
