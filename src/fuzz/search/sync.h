/* Trading inputs with a fuzzer that is running, through its own folder. */
#ifndef FINECOV_FUZZ_SEARCH_SYNC_H
#define FINECOV_FUZZ_SEARCH_SYNC_H

#include "base/error.h"
#include "base/list.h"
#include "base/map.h"

struct sync {
    const char *folder;
    struct map seen; /* paths, with their sizes */
    bool is_afl;
    size_t next_number; /* in our queue among AFL++'s */
    int64_t reminder_ms;
    size_t given;
};

/* Refuses a folder that is neither AFL++'s nor libFuzzer's, or that holds our `output`. */
bool sync_open(struct arena *arena, const char *folder, const char *output, struct sync *sync,
               struct error *error);

/* Adds the paths of the fuzzer's inputs that are new since the last call. */
void sync_list_new(struct arena *arena, struct sync *sync, string_list *paths);

/* libFuzzer would end at an input that makes the harness exit, and so gets none. */
bool sync_give(struct sync *sync, const char *path, bool exits, struct error *error);

/* Call it now and then, so that libFuzzer notices the last input that it was given. */
void sync_remind(struct sync *sync);

/* Takes back the input of this name, at which libFuzzer would stop each time that it starts. False if it is
 * not there. */
bool sync_withdraw(const struct sync *sync, const char *name);

#endif
