/* The strategies in which the fuzzer works alone: with the frontier, with all labels, or with none. */
#include "campaign/course.h"
#include "campaign/status.h"

static bool prepare(struct course *course)
{
    struct builds *builds = &course->builds;
    if (!builds_start(builds, course->error) || !builds_begin_beside(builds, course->error))
        return false;
    /* Seeds that hang could take all the time. */
    int64_t half_ms = course->campaign->time_ms / 2;
    return harvest_measure_seeds(&course->harvest, course->fresh_seeds,
                                 clock_ms() + (half_ms > LEAST_ROUND_MS ? half_ms : LEAST_ROUND_MS),
                                 course->error);
}

static bool start_plain(struct course *course)
{
    struct builds *builds = &course->builds;
    int64_t start_ms = course_now_ms(course);
    if (!builds_make_plain(builds, course->error))
        return false;
    int64_t build_ms = course_now_ms(course) - start_ms + builds->plain.fuzzed.shelved_ms +
                       builds->plain.companion.shelved_ms;
    schedule_start_round(&course->schedule, course_now_ms(course), build_ms, true);
    return true;
}

/* `start_ms` is when its labelled build began. */
static bool start_labelled(struct course *course, int64_t start_ms)
{
    int64_t build_ms = course_now_ms(course) - start_ms;
    if ((!course->builds.labelled.fuzzed.is_built || course->campaign->plain_jobs > 0) &&
        !builds_make_plain(&course->builds, course->error))
        return false;
    schedule_start_round(&course->schedule, course_now_ms(course), build_ms, false);
    return true;
}

static bool start_all(struct course *course)
{
    int64_t start_ms = course_now_ms(course);
    return (course->builds.labelled.fuzzed.is_built ||
            builds_make_labelled(&course->builds, course->harvest.feasible, course->error)) &&
           start_labelled(course, start_ms);
}

static bool start_frontier(struct course *course)
{
    struct builds *builds = &course->builds;
    if (course->rounds.count == 0 && course->folder.inventory->paths[FINDING_INPUT].count < MATURE_INPUTS &&
        !campaign_folder_is_mature(course->arena, &course->folder))
        return start_plain(course);
    int64_t start_ms = course_now_ms(course);
    if (!builds_make_labelled(builds, course->harvest.feasible, course->error)) {
        if (course->account || interrupt_is_pending() ||
            !campaign_folder_check_room(&course->folder, course->error))
            return false;
        status_warn(course->error,
                    string_format(course->arena, "the campaign goes on with the %s build",
                                  builds->labelled.fuzzed.is_built ? builds->labelled.fuzzed.name : "plain"));
    }
    campaign_folder_set_mature(course->arena, &course->folder);
    return start_labelled(course, start_ms);
}

static bool attend(struct course *course, bool *wants_round)
{
    *wants_round =
        course->has_new_sample &&
        schedule_wants_rebuild(&course->schedule, course->builds.spent_ms + course->harvest.spent_ms);
    return true;
}

static const char *describe(struct arena *arena, const struct course *course)
{
    const struct round_record *round = &course->rounds.items[course->rounds.count - 1];
    return round->labels == LABELS_FRONTIER ? string_format(arena, "frontier %zu", round->label_count)
           : round->labels == LABELS_ALL    ? "all in"
                                            : "plain";
}

const struct strategy strategy_frontier = {"frontier",     LABELS_FRONTIER, false,   prepare,
                                           start_frontier, attend,          describe};
const struct strategy strategy_all = {"all", LABELS_ALL, false, prepare, start_all, attend, describe};
const struct strategy strategy_plain = {"plain", LABELS_NONE, false, prepare, start_plain, attend, describe};
