#include "compile/parse/accounting.h"

#include "compile/parse/parse.h"
#include "unit.h"

#include <string.h>

/* Takes out each statement of a block, each last argument and each initial value in turn, as libclang might.
 */
static size_t drop_each(const struct source *source, const struct node *body, struct node *node)
{
    size_t count = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        struct node *child = node->children[i], whole = *node, *others[16];
        count += drop_each(source, body, child);
        bool is_last_argument = node->kind == NODE_CALL && i > 0 && i + 1 == node->child_count;
        if (node->kind != NODE_BLOCK && child->role != ROLE_VALUE && !is_last_argument)
            continue;
        node->child_count = 0;
        for (uint32_t j = 0; j < whole.child_count; j++)
            if (j != i)
                others[node->child_count++] = whole.children[j];
        node->children = others;
        assert_false(accounting_is_complete(source, body));
        *node = whole;
        count++;
    }
    return count;
}

static void whatever_is_missing_from_a_tree_is_noticed(void **state)
{
    const char *text =
        "# 1 \"a.c\"\n#define __x86_64__ 1\n#define __linux__ 1\n#define __SIZEOF_POINTER__ 8\n#define "
        "__LP64__ 1\n#define __ELF__ 1\n#define __GNUC__ 12\n"
        "int g(int, int); int f(int a) { int b = a < 1; if (a < 2) { g(a, b < 3); } return a < 4; }\n";
    struct source source;
    struct dialect dialect;
    struct parsed parsed;
    struct error error;
    assert_true(source_read(*state, text, strlen(text), &source, &error));
    assert_true(dialect_detect(*state, &source, (string_list){0}, &dialect, &error));
    assert_true(parse_functions(*state, &source, &dialect, NULL, &parsed, &error));
    struct node *body = parsed.functions.items[0].body;
    assert_true(accounting_is_complete(&source, body));
    assert_int_equal(drop_each(&source, body, body), 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(whatever_is_missing_from_a_tree_is_noticed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
