/* The whole way from source to labelled text, in this process, so that the sanitizers watch all of it. */
#include "base/file.h"
#include "base/path.h"
#include "cli/analysis.h"
#include "unit.h"

#include <string.h>

/* Whether the part's bytes all appear in the whole, in order. */
static bool is_subsequence(const char *part, const char *whole)
{
    for (; *whole; whole++)
        part += *part == *whole;
    return !*part;
}

static bool rewrites(const char *path, const char *compiler_name)
{
    struct arena *arena = arena_new();
    string_list arguments = {0};
    STRINGS_ADD(arena, &arguments, compiler_name, "-w", "-c", path);
    struct settings settings = {.criteria = (1U << CRITERION_COUNT) - 1};
    struct compiler compiler;
    struct unit unit;
    struct error error;
    bool has_flags = strstr(file_read_or_empty(arena, path), "\n/* flags:") ||
                     strstr(file_read_or_empty(arena, path), "\n/* only:");
    if (!has_flags) {
        assert_true(compiler_choose(arena, arguments, &compiler, &error));
        assert_int_equal(analysis_run(arena, path, &compiler, &settings, &unit, &error), UNIT_LABELLED);
    }
    for (enum mode mode = MODE_GUIDE; mode <= MODE_MEASURE && !has_flags; mode++) {
        struct text output = {.arena = arena};
        rewrite_source(&unit.labelled, (struct rewrite_options){mode, .is_for_people = true}, &output);
        assert_true(output.length > unit.labelled.source.text.length);
        assert_true(is_subsequence(unit.labelled.source.text.bytes, output.bytes));
    }
    arena_free(arena);
    return !has_flags;
}

static void rewriting_only_adds_text(void **state)
{
    string_list paths = {0};
    struct error error;
    size_t count = 0;
    assert_true(folder_list(*state, path_join(*state, path_folder(*state, __FILE__), "../semantics"), &paths,
                            &error));
    LIST_EACH (path, paths)
        if (string_ends_with(*path, ".c"))
            count += rewrites(*path, count % 2 ? "gcc" : "clang");
    assert_in_range(count, 50, paths.count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(rewriting_only_adds_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
