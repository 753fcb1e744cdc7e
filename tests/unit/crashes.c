#include "fuzz/bugs/fatal_helper.h"
#include "fuzz/bugs/reports.h"
#include "fuzz/bugs/shrink.h"
#include "unit.h"

#include <string.h>

#define FRAME(number, offset) "#frame\t" #number "\t" #offset "\t/b/program\n"

#define REPORT(kind, access, line, caller)                                                         \
    "==1==ERROR: AddressSanitizer: " kind " on address 0x1\n" access " at 0x1\n" FRAME(0, 0x1)     \
        FRAME(1, line) FRAME(2, caller) "#frame\t3\t0x9\t/lib/libc.so.6\nallocated here:\n" FRAME( \
            0, 0x21) "SUMMARY: AddressSanitizer: " kind " x\n"

static const char answers[] = "0x1\nstrlen\n??:0\n"
                              "0x7\nread\n/b/./a b.c:7 (discriminator 2)\n"
                              "0x8\nread\n/b/./a b.c:8\n"
                              "0x20\ninlined\n/b/main.c:3\nmain\n/b/main.c:20\n"
                              "0x21\nother\n/b/main.c:21\n";

static void a_bug_is_known_by_its_line_and_a_stack_by_its_callers(void **state)
{
    struct symbols symbols = {.known.arena = *state};
    symbols_read(&symbols, "/b/program", answers);
    fault_list faults = reports_parse(*state,
                                      "noise\n" REPORT("heap-buffer-overflow", "READ of size 12", 0x7, 0x20)
                                          REPORT("heap-buffer-overflow", "WRITE of size 1", 0x7, 0x21)
                                              REPORT("heap-buffer-overflow", "READ of size 1", 0x8, 0x20),
                                      &symbols, "/b");
    assert_int_equal(faults.count, 3);
    const struct fault *fault = faults.items;
    assert_string_equal(fault[0].kind, "heap-buffer-overflow");
    assert_string_equal(fault[0].access, "READ");
    assert_int_equal(fault[0].access_size, 12);
    assert_int_equal(fault[0].frames.count, 3);
    assert_string_equal(fault[0].frames.items[0], "read a b.c:7");
    assert_string_equal(fault[0].frames.items[1], "inlined main.c:3");
    assert_int_equal(fault[0].identity, fault[1].identity);
    assert_int_not_equal(fault[0].stack_identity, fault[1].stack_identity);
    assert_int_not_equal(fault[0].identity, fault[2].identity);
    assert_int_equal(fault_severity(&fault[0]), SEVERITY_MEDIUM);
    assert_int_equal(fault_severity(&fault[1]), SEVERITY_HIGH);
}

static void what_only_resembles_a_report_is_none(void **state)
{
    static const char *const texts[] = {"", "SUMMARY: AddressSanitizer: SEGV\n",
                                        "a: runtime error: b\n#frame\t0\n"};
    struct symbols symbols = {.known.arena = *state};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_int_equal(reports_parse(*state, texts[i], &symbols, "/").count, 0);
        assert_false(reports_parse_search(*state, texts[i], &(struct fault){0}));
    }
}

static bool is_helper(struct arena *arena, const char *body)
{
    return fatal_helper_by_source(
        arena, string_format(arena, "int g;\nvoid f(int ok, int *p) { %s }\n", body), "f", 2, NULL);
}

static void a_helper_makes_no_test_of_its_own(void **state)
{
    static const char *const helpers[] = {"abort();",
                                          "if (*p > 1) { log(p); } abort();",
                                          "if (!ok) abort();",
                                          "if (ok) return; print(&p); abort();",
                                          "if (g) (*h)(); else { abort(); }",
                                          "assert(0);",
                                          "assert(ok);",
                                          "if (ok != 0) abort();",
                                          "if (p == NULL) { log(p); abort(); }",
                                          "STOP();"};
    static const char *const others[] = {"if (ok == 3) abort();",
                                         "if (*p) { log(p); abort(); }",
                                         "if (ok < 3) return; abort();",
                                         "int *q = get(); if (!q) abort();",
                                         "if (ok < 3) log(p); else abort();",
                                         "switch (ok) { case 1: abort(); }",
                                         "ok > 1 ? abort() : log(p);",
                                         "assert(ok > 1);",
                                         "assert(p); use(p);",
                                         "if (ok < 0) abort(); use(p);",
                                         "assert(0 < ok);",
                                         "abort(!is(p));"};
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        assert_string_equal(is_helper(*state, helpers[i]) ? helpers[i] : "no helper", helpers[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_string_equal(is_helper(*state, others[i]) ? "a helper" : others[i], others[i]);
    assert_true(fatal_helper_by_name("xmlFatalErr") && fatal_helper_by_name("os_abort2"));
    assert_false(fatal_helper_by_name("parse_assertion") || fatal_helper_by_name("gradient"));
}

static enum shrink_answer has_both(void *context, const struct text *bytes)
{
    ++*(int *)context;
    const char *first = strchr(text_string(bytes), 'a');
    return first && strchr(first, 'b') ? SHRINK_STILL_FAILS : SHRINK_PASSES;
}

static void shrinking_leaves_what_is_needed_in_few_runs(void **state)
{
    for (size_t size = 2; size < 100000; size = 3 * size + 1) {
        struct text bytes = {.arena = *state};
        for (size_t i = 0; i < size; i++)
            text_add(&bytes, i == size / 3 ? "a" : i == size - 1 - size / 5 ? "b" : ".");
        int runs = 0;
        assert_true(shrink(&bytes, 1, has_both, &runs));
        assert_string_equal(text_string(&bytes), "ab");
        assert_in_range(runs, 1, 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_bug_is_known_by_its_line_and_a_stack_by_its_callers),
        TEST(what_only_resembles_a_report_is_none),
        TEST(a_helper_makes_no_test_of_its_own),
        TEST(shrinking_leaves_what_is_needed_in_few_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
