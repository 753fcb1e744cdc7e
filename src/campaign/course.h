/* A campaign while it runs, as its strategy sees it. */
#ifndef FINECOV_CAMPAIGN_COURSE_H
#define FINECOV_CAMPAIGN_COURSE_H

#include "campaign/harvest.h"
#include "campaign/round.h"
#include "campaign/schedule.h"
#include "campaign/sharing.h"
#include "search/engines.h"

enum ending { ENDING_TIME, ENDING_INTERRUPT, ENDING_FUZZER, ENDING_FAILURE, ENDING_COUNT };

struct round_record {
    enum labels labels;
    size_t label_count;
    int64_t start_ms, end_ms;
    struct progress progress;
    size_t covered, corpus; /* at its end */
};

/* The search's side. All is zero until it starts, and with other strategies. */
struct searching {
    struct engines engines;
    struct sharing sharing;
    struct job_counts counts; /* at the start of this turn */
    int64_t turn_start_ms, turn_ms, next_turn_ms;
    int64_t searched_ms;
    size_t handed_back;
    bool has_failed;
};

/* Times count from `start_ms`. */
struct course {
    struct arena *arena;
    const struct campaign *campaign;
    struct trial_account *account; /* for a trial */
    struct campaign_folder folder;
    string_list fresh_seeds;
    struct builds builds;
    struct harvest harvest;
    struct schedule schedule;
    struct round round; /* has no arena between rounds */
    LIST(struct round_record) rounds;
    struct searching search;

    int64_t start_ms;       /* by clock_ms */
    int64_t first_input_ms; /* when the fuzzer was first seen to have run one, or 0 */
    int64_t fuzzer_cpu_ms;
    bool is_round_running; /* it has loaded its seeds */
    int64_t next_collection_ms;
    bool has_new_sample; /* the schedule has had one since the last tick */
    enum ending ending;
    struct error *error;
};

int64_t course_now_ms(const struct course *course);

/* Takes in the fuzzer's finds, if a pause of at least this length is over. */
bool course_collect(struct course *course, int64_t pause_ms);

/* Measures what is new, and tells the schedule. */
bool course_measure(struct course *course, struct error *error);

#endif
