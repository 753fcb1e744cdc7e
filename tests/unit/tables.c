/* No table has a duplicate, or a row that another hides. */
#include "cli/command.h"
#include "compile/compiler/call.h"
#include "label/criteria.h"
#include "label/syntax/skip.h"
#include "unit.h"

static void each_flag_finds_its_own_rule(void **state)
{
    (void)state;
    for (size_t i = 0; i < flag_rule_count; i++)
        assert_ptr_equal(flag_find(flag_rules[i].spelling), &flag_rules[i]);
    assert_int_equal(flag_find("-MFfile")->role, FLAG_DEPENDENCY);
    assert_null(flag_find("-undef"));
    assert_null(flag_find("-std=c11"));
}

static void values_of_flags_are_not_inputs(void **state)
{
    string_list words = {0};
    STRINGS_ADD(*state, &words, "-MT", "a.c", "-include", "b.c", "-o", "c.c", "-x", "c", "d", "-x", "none",
                "e");
    struct call call = call_parse(*state, words, false);
    assert_int_equal(call.arguments.count, 7);
    assert_string_equal(call.output, "c.c");
    assert_int_equal(call.arguments.items[4].input, INPUT_C);
    assert_int_equal(call.arguments.items[6].input, INPUT_LINKED);
    assert_true(call.links && call.makes_code && !call_is_mixed(&call));
}

static void names_are_unique(void **state)
{
    string_list names = {0};
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
        strings_add(*state, &names, skip_name(skip));
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        strings_add(*state, &names, criterion_name(criterion));
    for (enum option option = 0; option < OPTION_COUNT; option++)
        strings_add(*state, &names, option_rows[option].word);
    strings_sort(&names);
    for (size_t i = 1; i < names.count; i++)
        assert_string_not_equal(names.items[i - 1], names.items[i]);
}

static void groups_of_criteria_expand(void **state)
{
    (void)state;
    criteria_set group = 0, members = 0;
    struct error error;
    assert_true(criteria_parse("WM, Dcc,", "test", &group, &error));
    assert_true(criteria_parse("abs,aor,cor,ror,dc,cc", "test", &members, &error));
    assert_int_equal(group, members);
    assert_false(criteria_parse(",", "test", &group, &error));
    assert_false(criteria_parse("mc", "test", &group, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(each_flag_finds_its_own_rule),
                                       TEST(values_of_flags_are_not_inputs), TEST(names_are_unique),
                                       TEST(groups_of_criteria_expand)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
