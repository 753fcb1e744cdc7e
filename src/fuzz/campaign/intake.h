/* What a campaign does with new inputs: checks them for bugs, measures them, and picks the next round's
 * seeds. Each step reads only the inputs that it has not had. */
#ifndef FINECOV_FUZZ_CAMPAIGN_INTAKE_H
#define FINECOV_FUZZ_CAMPAIGN_INTAKE_H

#include "coverage/store/coverage.h"
#include "fuzz/builds/builds.h"
#include "fuzz/output/checks.h"

/* Times the timeout, since these builds are slower than the one that it was chosen for. */
enum { REPLAY_SLOWDOWN = 4, SANITIZER_SLOWDOWN = 10 };

struct intake {
    struct builds *builds;
    int64_t timeout_ms;
    bool only_fuzzes; /* as in struct campaign */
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
void intake_open(struct intake *intake, struct builds *builds, int64_t timeout_ms, bool only_fuzzes);

/* Both see to it that the fuzzer has a seed. One measures the corpus for that, until the time by clock_ms
 * unless it is 0. The other only tries those that are `fresh` on the plain build, and can be called again for
 * a later round. */
bool intake_measure_seeds(struct intake *intake, string_list fresh, int64_t end_ms, struct error *error);
bool intake_offer_seeds(struct intake *intake, string_list fresh, struct error *error);

/* These do nothing while their builds are being made. After an interrupt they can run again. */
bool intake_check(struct intake *intake, int64_t end_ms, bool is_last, struct error *error);
bool intake_measure(struct intake *intake, struct error *error);

/* Finds the labels of the bugs, and sorts those. */
void intake_finish(struct intake *intake);

/* Adds what the search knows of the labels that are not yet true to the coverage, and to its file. A failure
 * is only warned of. */
void intake_add_held(const struct intake *intake, struct arena *arena, int64_t searched_ms,
                     struct coverage *coverage);

#endif
