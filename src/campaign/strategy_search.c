/* The fuzzer runs a build without labels, and takes turns with the search. It starts on the first build, and
 * the others are made beside it. */
#include "campaign/course.h"
#include "campaign/status.h"

/* A fuzzer that is paused while it loads its seeds takes them for slow. */
enum { LONGEST_LOADING_MS = 30000, COLLECTING_MS = 500, STARTING_MS = 500 };

/* The fuzzer has to start again for its companion. */
enum { LEAST_TIME_WITH_COMPANION_MS = 60000 };

static bool prepare(struct course *course)
{
    struct builds *builds = &course->builds;
    return builds_start_with_plain(builds, course->error) &&
           harvest_offer_seeds(&course->harvest, course->fresh_seeds, course->error);
}

static bool prepare_round(struct course *course)
{
    if (course->rounds.count > 0 && !harvest_offer_seeds(&course->harvest, (string_list){0}, course->error))
        return false;
    schedule_start_round(&course->schedule, course_now_ms(course), 0, true);
    return true;
}

static int64_t left_ms(const struct course *course)
{
    return course->campaign->time_ms - course_now_ms(course);
}

static bool attend_builds(struct course *course, bool *wants_round)
{
    struct builds *builds = &course->builds;
    struct variant *companion = &builds->plain.companion;
    /* They would slow the fuzzer's start. */
    if (course->first_input_ms == 0 && course_now_ms(course) < course->schedule.first_round_ms + STARTING_MS)
        return true;
    if (!builds_begin_beside(builds, course->error))
        return false;
    if (companion->name && !builds_are_pending(builds) &&
        left_ms(course) > LEAST_TIME_WITH_COMPANION_MS + 2 * builds->plain.fuzzed.build_ms &&
        !builds_begin(builds, companion, course->error))
        return false;
    *wants_round = companion->is_built && !course->round.members[0].instance.companion &&
                   left_ms(course) > LEAST_TIME_WITH_COMPANION_MS / 2;
    return true;
}

static bool hand_back(void *context, const char *path, bool exits, struct error *error)
{
    (void)exits;
    struct course *course = context;
    course->search.handed_back += course->round.arena != NULL;
    return !course->round.arena || round_give(&course->round, path, error);
}

static bool start_search(struct course *course)
{
    const struct campaign *campaign = course->campaign;
    struct engines *engines = &course->search.engines;
    *engines = (struct engines){.arena = course->arena,
                                .folder = &course->folder,
                                .subject = builds_find_for_triage(&course->builds, TRIAGE_SEARCH),
                                .tokens = campaign->tokens,
                                .timeout_ms = campaign->timeout_ms,
                                .count = campaign->jobs,
                                .hand_back = hand_back,
                                .context = course};
    bool has_started = round_collect(&course->round, course->error) &&
                       engines_start(engines, course->error) && engines_feed(engines, false, course->error);
    engines->finder = SEARCH_FUZZER;
    course->search.turn_start_ms = clock_ms();
    return has_started;
}

/* The search goes first, and the fuzzer has the rest of the period. */
static void start_turn(struct course *course)
{
    struct searching *search = &course->search;
    struct job_counts counts = engines_counts(&search->engines);
    int64_t now_ms = clock_ms();
    /* A state that was made anew counts from 0. */
    if (counts.lost_states == search->counts.lost_states)
        sharing_note(&search->sharing,
                     (struct yield){(double)(counts.true_by_fuzzer - search->counts.true_by_fuzzer),
                                    (double)(now_ms - search->turn_start_ms - search->turn_ms)},
                     (struct yield){(double)(counts.true_by_search - search->counts.true_by_search),
                                    (double)search->turn_ms});
    int64_t period_ms = course->campaign->fuzzer->longest_pause_ms;
    search->counts = counts;
    search->turn_start_ms = now_ms;
    search->turn_ms = period_ms * sharing_search_percent(&search->sharing) / 100;
    search->next_turn_ms = now_ms + period_ms;
    search->searched_ms += search->turn_ms;
    search->engines.turn_end_ms = now_ms + search->turn_ms;
    round_pause(&course->round, (int)search->turn_ms);
}

static bool attend_search(struct course *course)
{
    struct searching *search = &course->search;
    if (!search->engines.jobs && !start_search(course))
        return false;
    int64_t loading_ms = course_now_ms(course) - course->schedule.round_start_ms;
    if (clock_ms() >= search->next_turn_ms &&
        (course->is_round_running || loading_ms > LONGEST_LOADING_MS || loading_ms > left_ms(course)))
        start_turn(course);
    return engines_attend(&search->engines,
                          course->harvest.deadline_ms ? course->harvest.deadline_ms : INT64_MAX,
                          course->error);
}

static bool attend(struct course *course, bool *wants_round)
{
    struct searching *search = &course->search;
    if ((!course->account && !attend_builds(course, wants_round)) || !course_collect(course, COLLECTING_MS))
        return false;
    if (!course->builds.searched.is_built || search->has_failed || attend_search(course))
        return true;
    if (course->account || interrupt_is_pending() ||
        !campaign_folder_check_room(&course->folder, course->error))
        return false;
    status_warn(course->error, "the fuzzer goes on without the search");
    engines_stop(&search->engines);
    search->has_failed = true;
    return true;
}

static const char *describe(struct arena *arena, const struct course *course)
{
    const struct searching *search = &course->search;
    return search->engines.jobs && !search->has_failed
               ? string_format(arena, "search %d%%", sharing_search_percent(&search->sharing))
           : course->builds.searched.keeper ? "building the search"
                                            : "no search";
}

const struct strategy strategy_search = {"search",      LABELS_NONE, true,    prepare,
                                         prepare_round, attend,      describe};
