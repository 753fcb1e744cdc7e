/* How the fuzzer and the search share the cores: in turns, whose lengths follow how many labels each has
 * lately made true in a second. */
#ifndef FINECOV_FUZZ_CAMPAIGN_SHARING_H
#define FINECOV_FUZZ_CAMPAIGN_SHARING_H

#include <stdint.h>

/* Neither gets less, since each feeds the other. */
enum { SHARING_LEAST_PERCENT = 15 };

struct yield {
    double labels, time_ms;
};

/* Zeroed at first. The past counts for less and less. */
struct sharing {
    struct yield fuzzer, search;
    double total_ms;
};

/* What each has done since the last call. */
void sharing_note(struct sharing *sharing, struct yield fuzzer, struct yield search);

int sharing_search_percent(const struct sharing *sharing);

#endif
