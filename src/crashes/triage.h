/* Replays crashes on builds without labels, and groups them by what a sanitizer reports. */
#ifndef FINECOV_CRASHES_TRIAGE_H
#define FINECOV_CRASHES_TRIAGE_H

#include "base/map.h"
#include "crashes/attempt.h"
#include "crashes/bug.h"

/* In the order in which a crash is tried. */
enum triage_build { TRIAGE_SANITIZED, TRIAGE_PLAIN, TRIAGE_LABELLED, TRIAGE_BUILD_COUNT };

/* The caller sets the fields above the blank line, and the arenas of the maps. */
struct triage {
    struct arena *arena;
    const char *folder; /* gets a folder for each bug, with `input`, `report.txt` and `reproduce` */
    const char *scratch;
    int64_t timeout_ms;
    bool detects_leaks;
    /* Gives a build when it is first needed, or NULL if it cannot be made. */
    const struct program *(*find_build)(void *context, enum triage_build build);
    void *context;

    struct bugs bugs;
    struct map by_addresses, by_identity;
};

enum { TRIAGE_PLENTY = 100, TRIAGE_MOST_UNREPRODUCED = 1000 };

/* An input that is no crash is tried on the sanitized build alone. `is_spare` is set if it only repeats bugs
 * that have TRIAGE_PLENTY inputs already, or is one too many of those that do not crash again. After an
 * interrupt the same input can be added again. */
bool triage_add(struct triage *triage, const char *path, bool is_crash, bool *is_spare, struct error *error);

/* Sorts the bugs by class, and removes the folders of those from earlier campaigns that did not show again.
 */
void triage_finish(struct triage *triage, bool is_complete);

#endif
