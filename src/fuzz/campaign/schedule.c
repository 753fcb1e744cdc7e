#include "fuzz/campaign/schedule.h"

enum {
    OVERHEAD_PERCENT = 10,
    /* Measurements take about a hundredth of the time. */
    PAUSE_PER_MEASUREMENT = 100,
    ROUND_PER_REBUILD = 10,
    /* A build with the frontier against a plain one, until one has been timed. */
    FRONTIER_SLOWDOWN = 2,
    LEAST_PAUSE_MS = 500,
    USUAL_PAUSE_MS = 60000,
};

static int64_t later(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

static int64_t earlier(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static const struct sample *last_sample(const struct schedule *schedule)
{
    return &schedule->samples.items[schedule->samples.count - 1];
}

void schedule_note(struct schedule *schedule, struct sample sample, int64_t cost_ms)
{
    LIST_PUSH(schedule->arena, schedule->samples, sample);
    schedule->measurement_ms = cost_ms;
}

int64_t schedule_end_ms(const struct schedule *schedule)
{
    if (schedule->is_exact)
        return schedule->total_ms;
    int64_t reserve_ms = earlier(2 * schedule->measurement_ms, schedule->total_ms / 20) +
                         earlier(schedule->backlog_ms, schedule->total_ms / 2);
    /* Even if the builds have taken all the time, the fuzzer gets a turn. */
    int64_t least_ms =
        later(schedule->first_round_ms > schedule->total_ms ? schedule->total_ms / 10 : 0, LEAST_ROUND_MS);
    return later(schedule->total_ms - reserve_ms, schedule->first_round_ms + least_ms);
}

bool schedule_is_overrun(const struct schedule *schedule)
{
    return schedule->first_round_ms + LEAST_ROUND_MS > schedule->total_ms;
}

/* A campaign may end 5% or three seconds late. Part of that is for the report. */
int64_t schedule_deadline_ms(const struct schedule *schedule, int64_t builds_end_ms)
{
    enum { LEAST_GRACE_MS = 1500, AFTER_OVERRUN_MS = 20000 };
    int64_t grace_ms = later(schedule->total_ms / 40, LEAST_GRACE_MS);
    if (schedule_is_overrun(schedule) || builds_end_ms > schedule->total_ms)
        return later(schedule_end_ms(schedule), builds_end_ms) + later(grace_ms, AFTER_OVERRUN_MS);
    return schedule->total_ms + grace_ms;
}

void schedule_start_round(struct schedule *schedule, int64_t now_ms, int64_t build_ms, bool is_plain)
{
    bool is_first = schedule->round_ms == 0;
    int64_t least_ms = is_first || schedule->is_plain ? schedule->total_ms / 8 : 2 * schedule->round_ms;
    schedule->first_round_ms = is_first ? now_ms : schedule->first_round_ms;
    schedule->round_start_ms = now_ms;
    schedule->rebuild_ms = is_plain ? FRONTIER_SLOWDOWN * build_ms : build_ms;
    /* Plain fuzzing gets at most half of the time that is left for fuzzing. */
    int64_t frontier_ms =
        schedule->chosen_round_ms ? schedule->chosen_round_ms : later(least_ms, ROUND_PER_REBUILD * build_ms);
    schedule->round_ms = later(
        LEAST_ROUND_MS, is_plain ? (schedule->total_ms - now_ms - schedule->rebuild_ms) / 2 : frontier_ms);
    schedule->is_plain = is_plain;
    schedule->inputs_at_start = last_sample(schedule)->inputs;
}

int64_t schedule_next_measurement_ms(const struct schedule *schedule)
{
    int64_t last_ms = later(last_sample(schedule)->time_ms, schedule->round_start_ms);
    int64_t fuzzed_ms = last_ms - schedule->first_round_ms;
    /* Early on, when most changes, measurements may take a larger share. */
    int64_t pause_ms = later(earlier(fuzzed_ms / 8, USUAL_PAUSE_MS),
                             earlier(PAUSE_PER_MEASUREMENT * schedule->measurement_ms, fuzzed_ms / 2));
    int64_t next_ms = last_ms + later(pause_ms, LEAST_PAUSE_MS);
    int64_t due_ms = schedule->round_start_ms + schedule->round_ms;
    return schedule->rebuilds && due_ms > last_ms ? earlier(next_ms, due_ms) : next_ms;
}

/* Whether the last quarter of the round has added less than 1% to the labels that are covered. */
static bool has_stalled(const struct schedule *schedule)
{
    const struct sample *last = last_sample(schedule), *before = last;
    int64_t fuzzed_ms = last->time_ms - schedule->round_start_ms;
    while (before > schedule->samples.items && before->time_ms > last->time_ms - fuzzed_ms / 4)
        before--;
    return fuzzed_ms >= later(schedule->total_ms / 20, 2 * (int64_t)LEAST_ROUND_MS) &&
           last->covered * 100 < before->covered * 101;
}

bool schedule_wants_rebuild(const struct schedule *schedule, int64_t overhead_ms)
{
    const struct sample *last = last_sample(schedule);
    int64_t left_ms = schedule_end_ms(schedule) - last->time_ms;
    bool is_due = last->time_ms >= schedule->round_start_ms + schedule->round_ms;
    if (!schedule->rebuilds || left_ms < schedule->rebuild_ms + later(schedule->rebuild_ms, LEAST_ROUND_MS))
        return false;
    if (schedule->is_plain)
        return is_due || has_stalled(schedule);
    /* The measurements to come need their share too, and a build may take longer than the last. */
    int64_t foreseen_ms = overhead_ms + schedule->rebuild_ms * 5 / 4 + 2 * left_ms / PAUSE_PER_MEASUREMENT;
    bool is_affordable = left_ms >= schedule->round_ms + schedule->rebuild_ms &&
                         foreseen_ms * 100 <= schedule->total_ms * OVERHEAD_PERCENT;
    return is_due && last->inputs != schedule->inputs_at_start &&
           (schedule->chosen_round_ms || is_affordable);
}
