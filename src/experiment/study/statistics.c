#include "experiment/study/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_EXACT = 60 };

static int compare_numbers(const void *left, const void *right)
{
    double one = *(const double *)left, other = *(const double *)right;
    return (one > other) - (one < other);
}

static double log_choose(size_t all, size_t some)
{
    return lgamma((double)all + 1) - lgamma((double)some + 1) - lgamma((double)(all - some) + 1);
}

/* Of exactly that many heads. */
static double coin_chance(size_t tosses, size_t heads)
{
    return exp(log_choose(tosses, heads) - (double)tosses * M_LN2);
}

struct description statistics_describe(number_sample sample)
{
    struct arena *arena = arena_new();
    size_t count = sample.count, outside = 0;
    double *sorted = ARENA_ARRAY(arena, double, count), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sorted[i] = sample.items[i];
    qsort(sorted, count, sizeof(double), compare_numbers);
    double risk = 2 * coin_chance(count, 0);
    while (risk + 2 * coin_chance(count, outside + 1) <= SIGNIFICANCE)
        risk += 2 * coin_chance(count, ++outside);
    struct description description = {.least = sorted[0],
                                      .mean = sum / (double)count,
                                      .most = sorted[count - 1],
                                      .median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                                      .low = sorted[outside],
                                      .high = sorted[count - 1 - outside],
                                      .confidence = fmax(0, 1 - risk)};
    arena_free(arena);
    return description;
}

/* Twice the number of values that are less, and once those that are equal. */
static size_t doubled_wins(double value, number_sample sample)
{
    size_t wins = 0;
    LIST_EACH (other, sample)
        wins += value > *other ? 2 : value == *other;
    return wins;
}

double statistics_a12(number_sample first, number_sample second)
{
    size_t wins = 0;
    LIST_EACH (value, first)
        wins += doubled_wins(*value, second);
    return (double)wins / (2 * (double)first.count * (double)second.count);
}

/* Counts the ways to take as many values as the first sample has, by the sum of their ranks. `all` begins
 * with that sample. */
static double exact_p(struct arena *arena, number_sample all, size_t taken)
{
    size_t width = all.count * all.count + 1, observed = 0;
    double *ways = ARENA_ARRAY(arena, double, (taken + 1) * width);
    ways[0] = 1;
    for (size_t i = 0; i < all.count; i++) {
        size_t rank = doubled_wins(all.items[i], all);
        observed += i < taken ? rank : 0;
        for (size_t size = taken; size > 0; size--)
            for (size_t sum = rank; sum < width; sum++)
                ways[size * width + sum] += ways[(size - 1) * width + sum - rank];
    }
    double below = 0, above = 0, total = 0;
    for (size_t sum = 0; sum < width; sum++) {
        double count = ways[taken * width + sum];
        below += sum <= observed ? count : 0;
        above += sum >= observed ? count : 0;
        total += count;
    }
    return 2 * fmin(below, above) / total;
}

static double normal_p(number_sample all, number_sample first, number_sample second)
{
    double count = (double)all.count, pairs = (double)first.count * (double)second.count, ties = 0;
    LIST_EACH (value, all) {
        double equal = 0;
        LIST_EACH (other, all)
            equal += *value == *other;
        ties += equal * equal - 1;
    }
    double variance = pairs / 12 * (count + 1 - ties / (count * (count - 1)));
    double distance = fabs(statistics_a12(first, second) - 0.5) * pairs - 0.5;
    return distance > 0 ? erfc(distance / sqrt(2 * variance)) : 1;
}

double statistics_mann_whitney(number_sample first, number_sample second)
{
    struct arena *arena = arena_new();
    number_sample all = {0};
    LIST_EACH (value, first)
        LIST_PUSH(arena, all, *value);
    LIST_EACH (value, second)
        LIST_PUSH(arena, all, *value);
    double p = all.count <= MOST_EXACT ? exact_p(arena, all, first.count) : normal_p(all, first, second);
    arena_free(arena);
    return fmin(1, p);
}

double statistics_least_p(size_t first_count, size_t second_count)
{
    return fmin(1, 2 / exp(log_choose(first_count + second_count, first_count)));
}

static int compare_targets(const void *left, const void *right)
{
    return compare_numbers(*(double *const *)left, *(double *const *)right);
}

void statistics_holm(number_sample p_values)
{
    struct arena *arena = arena_new();
    double **order = ARENA_ARRAY(arena, double *, p_values.count + 1), most = 0;
    for (size_t i = 0; i < p_values.count; i++)
        order[i] = &p_values.items[i];
    qsort((void *)order, p_values.count, sizeof(double *), compare_targets);
    for (size_t i = 0; i < p_values.count; i++)
        most = *order[i] = fmin(1, fmax(most, *order[i] * (double)(p_values.count - i)));
    arena_free(arena);
}

/* A trial that ends at the time of an event could still have had it. */
static int compare_waits(const void *left, const void *right)
{
    const struct wait *one = left, *other = right;
    int order = compare_numbers(&one->time, &other->time);
    return order != 0 ? order : one->is_censored - other->is_censored;
}

struct survival statistics_survival(wait_list waits, double horizon)
{
    const double rounding = 1e-9;
    qsort(waits.items, waits.count, sizeof(struct wait), compare_waits);
    struct survival survival = {.median = INFINITY};
    double share = 1, last = 0;
    for (size_t i = 0; i < waits.count; i++) {
        if (waits.items[i].is_censored)
            continue;
        double time = fmin(waits.items[i].time, horizon);
        survival.mean += share * (time - last);
        last = time;
        share *= 1 - 1 / (double)(waits.count - i);
        if (share <= 0.5 + rounding)
            survival.median = fmin(survival.median, time);
    }
    survival.mean += share * (horizon - last);
    return survival;
}
