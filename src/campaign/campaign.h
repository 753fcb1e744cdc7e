/* One run of `finecov fuzz`: build, fuzz, measure, sum up. */
#ifndef FINECOV_CAMPAIGN_CAMPAIGN_H
#define FINECOV_CAMPAIGN_CAMPAIGN_H

#include "fuzzers/fuzzer.h"

enum strategy { STRATEGY_ALL, STRATEGY_PLAIN, STRATEGY_COUNT };

struct campaign {
    const struct fuzzer *fuzzer;
    enum strategy strategy;
    const char *criteria; /* NULL for FINECOV_CRITERIA or the default */
    string_list sources, flags;
    string_list arguments; /* for the program */
    string_list seeds;     /* files and folders */
    const char *folder;
    int64_t time_s, timeout_ms;
};

const char *strategy_name(enum strategy strategy);

/* An interrupt ends the fuzzing early; what was found is still measured and kept. */
bool campaign_run(struct arena *arena, const struct campaign *campaign, struct error *error);

#endif
