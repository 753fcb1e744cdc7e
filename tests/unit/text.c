#include "base/text.h"

#include "base/encoding.h"
#include "base/json.h"
#include "base/words.h"
#include "unit.h"

static void json_is_valid_for_any_bytes(void **state)
{
    json_t *value = json_of_text("\"\\\n\xc3\xa9 \xe9 \xed\xa0\x80 \xf4\x90\x80\x80 \xf0\x9f");
    assert_string_equal(
        json_as_text(*state, value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII),
        "\"\\\"\\\\\\n\\u00E9 \\u00E9 \\u00ED\\u00A0\\u0080 \\u00F4\\u0090\\u0080\\u0080 \\u00F0\\u009F\"");
}

static void c_literals_have_no_trigraphs(void **state)
{
    struct text text = {.arena = *state};
    text_add_c_literal(&text,
                       "?\?/\0"
                       "1\"",
                       6);
    assert_string_equal(text.bytes, "\"?\\?/\\0001\\\"\"");
}

static void formatting_grows_the_text(void **state)
{
    struct text text = {.arena = *state};
    for (int i = 0; i < 100; i++)
        text_add_format(&text, "%*d", i + 1, i % 10);
    assert_int_equal(text.length, 5050);
    assert_true(string_ends_with(text.bytes, "  9"));
}

static void shells_and_response_files_differ_on_backslashes(void **state)
{
    string_list words = {0};
    words_split(*state, " 'a\\b' \"c\\d\\\"\" '' ", QUOTING_SHELL, &words);
    words_split(*state, "'a\\b'\r\nc\\ d", QUOTING_RESPONSE_FILE, &words);
    const char *const expected[] = {"a\\b", "c\\d\"", "", "ab", "c d"};
    assert_int_equal(words.count, COUNT_OF(expected));
    for (size_t i = 0; i < words.count; i++)
        assert_string_equal(words.items[i], expected[i]);
    assert_null(words.items[words.count]);
}

static void encodings_are_recognised(void **state)
{
    assert_string_equal(encoding_decode(*state, "\xef\xbb\xbfz", 4), "z");
    assert_string_equal(encoding_decode(*state, "\xff\xfe\xe9\0", 4), "\xc3\xa9");
    assert_string_equal(encoding_decode(*state, "\xfe\xff\0z", 4), "z");
    assert_null(encoding_decode(*state, "z\0z", 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(json_is_valid_for_any_bytes), TEST(c_literals_have_no_trigraphs),
                                       TEST(formatting_grows_the_text),
                                       TEST(shells_and_response_files_differ_on_backslashes),
                                       TEST(encodings_are_recognised)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
