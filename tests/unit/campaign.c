#include "campaign/schedule.h"
#include "crashes/fault.h"
#include "unit.h"

#include <stdbool.h>

struct costs {
    int64_t total_ms, plain_ms, rebuild_ms, harvest_ms;
    int64_t growing_ms; /* until then, coverage keeps growing quickly */
    int64_t round_ms;
};

struct course {
    LIST(int64_t) starts_ms; /* of the rounds */
    int64_t overhead_ms, end_ms;
};

static struct sample sample_at(const struct costs *costs, int64_t now_ms)
{
    int64_t grown_ms = now_ms < costs->growing_ms ? now_ms : costs->growing_ms;
    return (struct sample){now_ms, 100 + (size_t)grown_ms, 1 + (size_t)now_ms};
}

/* Acts as a campaign does, on a clock of its own. */
static struct course simulate(struct arena *arena, struct costs costs)
{
    struct schedule schedule = {
        .arena = arena, .total_ms = costs.total_ms, .chosen_round_ms = costs.round_ms, .rebuilds = true};
    struct course course = {.overhead_ms = costs.plain_ms};
    int64_t now_ms = costs.plain_ms;
    schedule_note(&schedule, sample_at(&costs, 0), costs.harvest_ms);
    schedule_start_round(&schedule, now_ms, costs.plain_ms, true);
    LIST_PUSH(arena, course.starts_ms, now_ms);
    while (schedule_next_harvest_ms(&schedule) < schedule_end_ms(&schedule)) {
        now_ms = schedule_next_harvest_ms(&schedule) + costs.harvest_ms;
        course.overhead_ms += costs.harvest_ms;
        schedule_note(&schedule, sample_at(&costs, now_ms), costs.harvest_ms);
        if (schedule_wants_rebuild(&schedule, course.overhead_ms)) {
            now_ms += costs.rebuild_ms;
            course.overhead_ms += costs.rebuild_ms;
            schedule_start_round(&schedule, now_ms, costs.rebuild_ms, false);
            LIST_PUSH(arena, course.starts_ms, now_ms);
        }
    }
    course.end_ms = schedule_end_ms(&schedule);
    return course;
}

static void plain_fuzzing_lasts_while_it_pays_and_at_most_half_the_time(void **state)
{
    struct costs costs = {.total_ms = 600000, .plain_ms = 1000, .rebuild_ms = 2000, .harvest_ms = 10};
    assert_in_range(simulate(*state, costs).starts_ms.items[1], 30000, 40000);
    costs.growing_ms = 100000;
    assert_in_range(simulate(*state, costs).starts_ms.items[1], 100000, 170000);
    costs.growing_ms = costs.total_ms;
    assert_in_range(simulate(*state, costs).starts_ms.items[1], 295000, 305000);
}

static void rounds_grow_and_later_rebuilds_keep_to_a_tenth(void **state)
{
    size_t most_rounds = 0;
    for (int64_t total_ms = 60000; total_ms < 100000000; total_ms *= 3) {
        for (int64_t build_ms = 100; build_ms < total_ms / 8; build_ms *= 2) {
            struct course course =
                simulate(*state, (struct costs){total_ms, build_ms, 2 * build_ms, 50, 0, 0});
            const int64_t *starts_ms = course.starts_ms.items;
            size_t count = course.starts_ms.count;
            assert_true(count >= 2 && course.end_ms <= total_ms);
            assert_true(count == 2 || course.overhead_ms * 10 <= total_ms);
            for (size_t i = 3; i < count; i++)
                assert_true(starts_ms[i] - starts_ms[i - 1] > starts_ms[i - 1] - starts_ms[i - 2]);
            most_rounds = count > most_rounds ? count : most_rounds;
        }
    }
    assert_true(most_rounds >= 4);
}

static void a_chosen_round_holds_whatever_it_costs(void **state)
{
    struct course course = simulate(*state, (struct costs){600000, 5000, 10000, 50, 0, 30000});
    assert_true(course.starts_ms.count > 10);
    assert_in_range(course.starts_ms.items[5] - course.starts_ms.items[4], 40000, 40100);
}

static void builds_that_take_all_the_time_leave_the_fuzzer_a_turn(void **state)
{
    struct course course = simulate(*state, (struct costs){60000, 90000, 180000, 50, 0, 0});
    assert_int_equal(course.starts_ms.count, 1);
    assert_int_equal(course.end_ms, 96000);
}

#define FRAME(number, function, file, line, module) \
    "#frame\t" #number "\t" function "\t" file "\t" #line "\t" module "\t0x" #number #line "\n"

#define OVERFLOW(line, caller_line)                                                                \
    "==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x1\n" FRAME(                   \
        0, "strlen", "<null>", 0, "/b/program") FRAME(1, "read", "/b/./a b.c", line, "/b/program") \
        FRAME(2, "main", "/b/main.c", caller_line, "/b/program")                                   \
            FRAME(3, "start", "csu/start.c", 5, "/lib/libc.so.6") "allocated here:\n" FRAME(       \
                0, "make", "/b/main.c", 1,                                                         \
                "/b/program") "SUMMARY: AddressSanitizer: heap-buffer-overflow x\n"

static void a_fault_is_known_by_its_line_and_its_callers(void **state)
{
    fault_list faults = faults_parse(*state, "noise\n" OVERFLOW(7, 20) OVERFLOW(7, 21) OVERFLOW(8, 20), "/b");
    assert_int_equal(faults.count, 3);
    assert_string_equal(faults.items[0].kind, "heap-buffer-overflow");
    assert_int_equal(faults.items[0].frames.count, 2);
    assert_string_equal(faults.items[0].frames.items[0], "read a b.c:7");
    assert_int_equal(faults.items[0].identity, faults.items[1].identity);
    assert_int_not_equal(faults.items[0].identity, faults.items[2].identity);
    assert_int_not_equal(faults.items[0].addresses, faults.items[1].addresses);
}

static void what_only_resembles_a_report_is_none(void **state)
{
    static const char *const texts[] = {"", "SUMMARY: AddressSanitizer: SEGV\n",
                                        "a: runtime error: b\n#frame\t0\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(faults_parse(*state, texts[i], "/").count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(plain_fuzzing_lasts_while_it_pays_and_at_most_half_the_time),
        TEST(rounds_grow_and_later_rebuilds_keep_to_a_tenth),
        TEST(a_chosen_round_holds_whatever_it_costs),
        TEST(builds_that_take_all_the_time_leave_the_fuzzer_a_turn),
        TEST(a_fault_is_known_by_its_line_and_its_callers),
        TEST(what_only_resembles_a_report_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
