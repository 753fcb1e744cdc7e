#include "campaign/course.h"

int64_t course_now_ms(const struct course *course)
{
    return clock_ms() - course->start_ms;
}

bool course_collect(struct course *course, int64_t pause_ms)
{
    enum { PAUSE_PER_COLLECTION = 100, LONGEST_PAUSE_MS = 30000 };
    int64_t start_ms = course_now_ms(course);
    if (start_ms < course->next_collection_ms)
        return true;
    bool is_done = round_collect(&course->round, course->error);
    int64_t cost_ms = course_now_ms(course) - start_ms, earned_ms = cost_ms * PAUSE_PER_COLLECTION;
    /* Early on, most of the cost is that of the many finds. */
    earned_ms = earned_ms < LONGEST_PAUSE_MS ? earned_ms : LONGEST_PAUSE_MS;
    earned_ms = earned_ms < start_ms / 20 ? earned_ms : start_ms / 20;
    course->harvest.spent_ms += cost_ms;
    course->next_collection_ms = course_now_ms(course) + (earned_ms > pause_ms ? earned_ms : pause_ms);
    return is_done;
}

bool course_measure(struct course *course, struct error *error)
{
    struct harvest *harvest = &course->harvest;
    int64_t start_ms = clock_ms();
    bool is_done = harvest_measure(harvest, error);
    schedule_note(&course->schedule,
                  (struct sample){course_now_ms(course), harvest->covered,
                                  course->folder.inventory->paths[FINDING_INPUT].count},
                  clock_ms() - start_ms);
    course->has_new_sample = true;
    return is_done;
}
