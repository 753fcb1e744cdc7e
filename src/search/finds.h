/* Takes the files that the engines leave in found/ into the campaign's folder. A file goes only once it is
 * safe there, so a search that is killed loses none. */
#ifndef FINECOV_SEARCH_FINDS_H
#define FINECOV_SEARCH_FINDS_H

#include "campaign/folder.h"
#include "search/confirm.h"
#include "search/inbox.h"
#include "search/sync.h"

/* The caller sets the fields above the blank line, and the arena of the map. */
struct finds {
    const struct campaign_folder *campaign;
    const char *folder;
    struct confirmer *confirmer;
    struct inbox *inbox;
    struct sync *sync; /* or NULL */

    size_t counts[FINDING_COUNT]; /* of the files that the campaign has */
    size_t vanished;              /* crashes of the engine's that did not happen again, and are not kept */
    string_list earlier_crashes;  /* that are yet to be run again */
    struct map counted_crashes;   /* by name */
};

/* Counts what the folder has from earlier searches and campaigns. */
bool finds_start(struct arena *arena, struct finds *finds, struct error *error);

/* Keeps an input from outside, and sends it to the jobs if it is new. */
bool finds_add_seed(struct finds *finds, const char *path, bool may_be_gone, struct error *error);

/* Stops at the time, by clock_ms, and leaves the rest for the next call. Fails on an interrupt. */
bool finds_collect(struct finds *finds, int64_t end_ms, struct error *error);

#endif
