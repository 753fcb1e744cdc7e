/* What a campaign does with new inputs: checks them for bugs, measures them, and picks the next round's
 * seeds. Each step reads only the inputs that it has not had. */
#ifndef FINECOV_CAMPAIGN_HARVEST_H
#define FINECOV_CAMPAIGN_HARVEST_H

#include "campaign/builds.h"
#include "campaign/checks.h"
#include "coverage/coverage.h"

/* Times the timeout, since these builds are slower than the one that it was chosen for. */
enum { REPLAY_SLOWDOWN = 4, SANITIZER_SLOWDOWN = 10 };

struct harvest {
    struct builds *builds;
    struct checks checks;
    int64_t deadline_ms;          /* by clock_ms, or 0. No run goes on after it */
    size_t listed[FINDING_COUNT]; /* of the inventory, for measuring */
    size_t offered;               /* of its corpus, as seeds that are not measured */
    string_list unmeasured;
    struct map measured;
    size_t covered, feasible;
    bool has_measured;
    bool has_coverage; /* the coverage file is of this campaign's build */
    bool is_uniform;   /* all inputs reach the same code and cover the same labels */
    int64_t spent_ms;  /* not counting builds */
};

/* The folder must have its inventory. */
void harvest_open(struct harvest *harvest, struct builds *builds);

/* Both see to it that the fuzzer has a seed. One measures the corpus for that, until the time by clock_ms
 * unless it is 0. The other only tries those that are `fresh` on the plain build, and can be called again for
 * a later round. */
bool harvest_measure_seeds(struct harvest *harvest, string_list fresh, int64_t end_ms, struct error *error);
bool harvest_offer_seeds(struct harvest *harvest, string_list fresh, struct error *error);

/* These do nothing while their builds are being made. After an interrupt they can run again. */
bool harvest_check(struct harvest *harvest, int64_t end_ms, bool is_last, struct error *error);
bool harvest_measure(struct harvest *harvest, struct error *error);

/* Finds the labels of the bugs, and sorts those. */
void harvest_finish(struct harvest *harvest);

/* Adds what the search knows of the labels that are not yet true to the coverage, and to its file. A failure
 * is only warned of. */
void harvest_add_held(const struct harvest *harvest, struct arena *arena, int64_t searched_ms,
                      struct coverage *coverage);

#endif
