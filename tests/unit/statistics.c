/* The expected values are those of SciPy 1.18.1, from the calls in scipy.stats that each test names. */
#include "experiment/study/statistics.h"

#include "unit.h"

#include <math.h>
#include <stdlib.h>

static void assert_close(double actual, double expected)
{
    if (actual != expected && !(fabs(actual - expected) <= 1e-9 * fabs(expected) && isfinite(expected)))
        fail_msg("%.12g is not %.12g", actual, expected);
}

static number_sample sample_of(struct arena *arena, const char *numbers)
{
    number_sample sample = {0};
    for (char *end = NULL; *numbers; numbers = end)
        LIST_PUSH(arena, sample, strtod(numbers, &end));
    return sample;
}

static void assert_u_test(number_sample first, number_sample second, double u, double p)
{
    assert_close(statistics_a12(first, second), u / (double)(first.count * second.count));
    assert_close(statistics_mann_whitney(first, second), p);
    assert_close(statistics_mann_whitney(second, first), p);
}

/* mannwhitneyu, with method="exact", or with ties PermutationMethod(n_resamples=inf). */
static void small_samples_get_exact_values(void **state)
{
    static const struct {
        const char *first, *second;
        double u, p;
    } cases[] = {
        {"19 22 16 29 24", "20 11 17 12", 17, 0.111111111111},
        {"6 7 8 9 10", "1 2 3 4 5", 25, 0.00793650793651},
        {"1 2 3", "4 5 6", 0, 0.1},
        {"0 0 1 1 2", "0 0 0 0 1", 18, 0.404761904762},
        {"3 3 3 3", "3 3 3", 6, 1},
        {"5", "1 2 3 4", 4, 0.4},
        {"44 44 43 44 44 42", "41 44 40 40 43 39 40", 36.5, 0.025641025641},
        {"8 5 6 8 5 6 7 2 0 2", "4 10 11 2 6 10 3 9 3 6", 37, 0.343014570569},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_u_test(sample_of(*state, cases[i].first), sample_of(*state, cases[i].second), cases[i].u,
                      cases[i].p);
    assert_close(statistics_least_p(5, 5), cases[1].p);
    assert_close(statistics_least_p(3, 3), cases[2].p);
    assert_close(statistics_least_p(1, 4), cases[5].p);
}

/* mannwhitneyu, with method="exact" for the first and "asymptotic" for the others. */
static void large_samples_get_the_normal_approximation(void **state)
{
    static const struct {
        int first_count, second_count, modulus;
        double shift, u, p;
    } cases[] = {{30, 30, 1009, 150.5, 650, 0.00273805509583},
                 {31, 30, 1009, 150.5, 654, 0.00654109114389},
                 {40, 45, 7, 1, 1335, 8.3489004315e-05},
                 {1000, 1000, 50, 2, 582000, 2.07962094171e-10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        number_sample first = {0}, second = {0};
        for (int k = 0; k < cases[i].first_count; k++)
            LIST_PUSH(*state, first, (k * k * 37 + 11) % cases[i].modulus + cases[i].shift);
        for (int k = 0; k < cases[i].second_count; k++)
            LIST_PUSH(*state, second, (k * k * 53 + 5) % cases[i].modulus);
        assert_u_test(first, second, cases[i].u, cases[i].p);
    }
    number_sample zeroes = {ARENA_ARRAY(*state, double, 40), 40, 0};
    assert_u_test(zeroes, zeroes, 800, 1);
}

/* quantile_test(1..count).confidence_interval(0.95), and 1 - 2 * binom.cdf(low - 1, count, 0.5). Below six
 * values SciPy gives no interval. */
static void medians_have_intervals_between_values(void **state)
{
    static const struct {
        int count;
        double low, high, confidence;
    } cases[] = {{1, 1, 1, 0},
                 {5, 1, 5, 0.9375},
                 {6, 1, 6, 0.96875},
                 {9, 2, 8, 0.9609375},
                 {10, 2, 9, 0.978515625},
                 {20, 6, 15, 0.958610534668},
                 {100, 40, 61, 0.964799799782},
                 {1000, 469, 532, 0.95370880264}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        number_sample sample = {0};
        for (int k = cases[i].count; k > 0; k--)
            LIST_PUSH(*state, sample, k);
        struct description description = statistics_describe(sample);
        assert_close(description.median, (cases[i].count + 1) / 2.0);
        assert_close(description.low, cases[i].low);
        assert_close(description.high, cases[i].high);
        assert_close(description.confidence, cases[i].confidence);
    }
    struct description skewed = statistics_describe(sample_of(*state, "9 1 2"));
    assert_true(skewed.least == 1 && skewed.median == 2 && skewed.mean == 4 && skewed.most == 9);
}

/* ecdf(CensoredData(uncensored, right)).sf, with its area up to 100. */
static void unfound_bugs_are_censored(void **state)
{
    static const struct {
        const char *found, *censored;
        double median, mean;
    } cases[] = {{"50 20 10 20", "30 100", 20, 45.8333333333},
                 {"10", "100 100", INFINITY, 70},
                 {"0 40", "100 100", 40, 60},
                 {"5 60", "5 20 20", 60, 49}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        number_sample found = sample_of(*state, cases[i].found),
                      censored = sample_of(*state, cases[i].censored);
        wait_list waits = {0};
        LIST_EACH (time, censored)
            LIST_PUSH(*state, waits, (struct wait){*time, true});
        LIST_EACH (time, found)
            LIST_PUSH(*state, waits, (struct wait){*time, false});
        struct survival survival = statistics_survival(waits, 100);
        assert_close(survival.median, cases[i].median);
        assert_close(survival.mean, cases[i].mean);
    }
}

/* SciPy has no Holm's correction. These follow from its definition. */
static void corrected_values_keep_their_order(void **state)
{
    number_sample p_values = sample_of(*state, "0.04 0.01 0.6 0.011 0.9"),
                  expected = sample_of(*state, "0.12 0.05 1 0.05 1");
    statistics_holm(p_values);
    for (size_t i = 0; i < expected.count; i++)
        assert_close(p_values.items[i], expected.items[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(small_samples_get_exact_values),        TEST(large_samples_get_the_normal_approximation),
        TEST(medians_have_intervals_between_values), TEST(unfound_bugs_are_censored),
        TEST(corrected_values_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
