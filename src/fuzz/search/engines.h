/* The engines of a search, on the folder of a campaign. They get each input that is new there, and their
 * finds go there. Both `finecov search` and `finecov fuzz` run them. */
#ifndef FINECOV_FUZZ_SEARCH_ENGINES_H
#define FINECOV_FUZZ_SEARCH_ENGINES_H

#include "base/json.h"
#include "coverage/inputs/dictionary.h"
#include "fuzz/search/finds.h"
#include "fuzz/search/inbox.h"
#include "fuzz/search/job.h"

/* The caller sets the fields above the blank line. */
struct engines {
    struct arena *arena;
    const struct campaign_folder *folder; /* with its inventory */
    const struct subject *subject;
    token_list tokens;
    int64_t timeout_ms;
    size_t count;
    unsigned left_out; /* enum search_part */
    /* Gives a fuzzer an input that covers something new. May be NULL. */
    bool (*hand_back)(void *context, const char *path, bool exits, struct error *error);
    void *context;

    int64_t turn_end_ms; /* by clock_ms: after it they wait. The caller may change it at any time */
    unsigned finder;     /* of the inputs that others add to the folder: 0 or SEARCH_FUZZER */
    struct job *jobs;
    struct inbox inbox;
    struct finds finds;
    size_t sent[FINDING_COUNT];
    bool has_warned_of_heap, has_sent_closest;
};

/* Starts them on what the folder has. After a failure, too, they have to be stopped. */
bool engines_start(struct engines *engines, struct error *error);

/* Sends them what is new in the folder. They wait for the rest while there `are_more_seeds`. */
bool engines_feed(struct engines *engines, bool are_more_seeds, struct error *error);

/* Call it often. It also restarts them, and collects their finds, with no run going on after the deadline. */
bool engines_attend(struct engines *engines, int64_t deadline_ms, struct error *error);

/* Runs and finds are sums. The other counts are the first engine's. */
struct job_counts engines_counts(const struct engines *engines);

/* Their last finds are still to be collected. */
void engines_stop(struct engines *engines);
bool engines_collect(struct engines *engines, int64_t deadline_ms, struct error *error);

/* The member `search` of summary.json. `start_ms` is the command's, by clock_ms. */
json_t *engines_summary(const struct engines *engines, int64_t start_ms, int64_t searched_ms,
                        size_t handed_back);

#endif
