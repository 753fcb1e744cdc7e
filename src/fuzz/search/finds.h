/* Takes the files that the engines leave in found/ into the campaign's folder. A file goes only once it is
 * safe there, so a search that is killed loses none. A crash or a hang is first run again, alone in a new
 * process. */
#ifndef FINECOV_FUZZ_SEARCH_FINDS_H
#define FINECOV_FUZZ_SEARCH_FINDS_H

#include "fuzz/bugs/attempt.h"
#include "fuzz/output/folder.h"

/* The caller sets the fields above the blank line. */
struct finds {
    const struct campaign_folder *campaign;
    const struct subject *subject;
    int64_t timeout_ms;
    /* Is told of each input that is new to the corpus. `job` counts from 1. */
    bool (*pass_on)(void *context, const char *path, unsigned job, bool exits, struct error *error);
    void *context;

    size_t vanished; /* crashes of the engine's that did not happen again, and are not kept */
};

/* Crashes and hangs are taken until the time, by clock_ms, and the rest are left for the next call. A run may
 * go on until `deadline_ms`. Fails on an interrupt. */
bool finds_collect(struct finds *finds, int64_t end_ms, int64_t deadline_ms, struct error *error);

#endif
