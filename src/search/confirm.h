/* Runs what the engine takes for a crash or a hang once more, alone in a new process, and groups the crashes
 * by their kind and place. */
#ifndef FINECOV_SEARCH_CONFIRM_H
#define FINECOV_SEARCH_CONFIRM_H

#include "base/map.h"
#include "coverage/program.h"
#include "crashes/bug.h"

/* The caller sets the fields above the blank line, and the arena of the map. */
struct confirmer {
    struct arena *arena;
    const struct program *program;
    const char *folder; /* gets a folder for each bug */
    const char *scratch;
    int64_t timeout_ms;

    struct bugs bugs;
    struct map by_identity;
};

/* Sets `bug` to NULL if the input does not crash. These two fail on an interrupt. */
bool confirm_crash(struct confirmer *confirmer, const char *path, const struct bug **bug, bool *hangs,
                   struct error *error);
bool confirm_hang(const struct confirmer *confirmer, const char *path, bool *hangs, struct error *error);

#endif
