/* Takes each input of a campaign's folder through triage, once for each build. work/checked lists those that
 * are done, so a later run on the same build goes on where this one stopped. */
#ifndef FINECOV_FUZZ_OUTPUT_CHECKS_H
#define FINECOV_FUZZ_OUTPUT_CHECKS_H

#include "fuzz/bugs/triage.h"
#include "fuzz/output/folder.h"

/* The caller sets up the triage, and leaves the rest zeroed. */
struct checks {
    struct triage triage;

    const struct campaign_folder *folder;
    const char *list; /* work/checked, or NULL if the builds are not ours to know */
    bool has_started;
    size_t taken[FINDING_COUNT]; /* of the inventory */
    string_list waiting[FINDING_COUNT];
    struct map done; /* by the path below the campaign's folder: the bugs that it shows */
    string_list harmless, unexplained;
    struct map inherited, measured; /* paths of crashes, which are never dropped as spare */
    struct map suspects;            /* seeds that probably hang, and wait for a later run */
    size_t new_unreproduced, suspects_left;
    int64_t start_ms, spent_ms[FINDING_COUNT], minimising_ms, explaining_ms;
    size_t checked[FINDING_COUNT];
};

/* The folder must have its inventory. */
void checks_open(struct checks *checks, const struct campaign_folder *folder);

/* The builds must be ready, or known to be missing. It starts nothing after `end_ms`, by clock_ms. Minimising
 * and the like keep to a small share of the time, unless it `is_last`. After an interrupt it can run again.
 */
bool checks_run(struct checks *checks, int64_t end_ms, bool is_last, struct error *error);

bool checks_has_done(const struct checks *checks, const char *path);

/* Whether a crash of this run is without a bug: it did not happen again, or there was no time to try. */
bool checks_has_new_crash(const struct checks *checks);

/* Crashes and inputs of the corpus that are still to be checked, and how long all that is left should take.
 */
size_t checks_count_left(const struct checks *checks);
int64_t checks_backlog_ms(const struct checks *checks);

#endif
