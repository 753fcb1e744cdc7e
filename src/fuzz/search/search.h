/* A search: the engine runs inside the program (runtime/search), and this side feeds it, restarts it,
 * confirms its finds and keeps them in the folder of a campaign. */
#ifndef FINECOV_FUZZ_SEARCH_SEARCH_H
#define FINECOV_FUZZ_SEARCH_SEARCH_H

#include "coverage/inputs/dictionary.h"

/* Names parts of the engine to leave out, for measuring what each gives. */
#define SEARCH_LEAVE_OUT_VARIABLE "FINECOV_SEARCH_WITHOUT"

struct search {
    string_list command, seeds;
    const char *folder;
    const char *sync; /* a running fuzzer's folder, or NULL */
    token_list tokens;
    int64_t time_ms, timeout_ms;
    size_t jobs;
    unsigned left_out; /* enum search_part */
    bool fails_on_crash;
};

/* An interrupt ends the search early, with its report. */
bool search_run(struct arena *arena, const struct search *search, struct error *error);

#endif
