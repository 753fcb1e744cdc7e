/* What one run of `finecov fuzz` is asked to do. */
#ifndef FINECOV_FUZZ_CAMPAIGN_CAMPAIGN_H
#define FINECOV_FUZZ_CAMPAIGN_CAMPAIGN_H

#include "coverage/inputs/dictionary.h"
#include "fuzz/builds/variant.h"
#include "fuzz/campaign/strategy.h"
#include "fuzz/fuzzers/fuzzer.h"

struct campaign {
    struct target target;
    const struct fuzzer *fuzzer;
    const struct strategy *strategy;
    const char *criteria;   /* NULL for FINECOV_CRITERIA or the default */
    const char *sanitizers; /* those that the user has named, or NULL */
    const char *dictionary; /* its text, or NULL */
    token_list tokens;
    string_list fuzzer_options;
    const char *extension; /* that those give an input's file, with its dot; or NULL */
    string_list seeds;     /* files and folders */
    const char *folder;
    const char *shared_builds; /* a folder that has the builds of several campaigns, or NULL */
    size_t jobs, plain_jobs;   /* the first job is never plain once there are labels */
    int64_t time_ms, timeout_ms;
    int64_t round_ms; /* of each round with a frontier, or 0 for the schedule's choice */
    bool is_timeout_chosen, wants_companion, fails_on_crash, fails_on_arithmetic;
    const struct prebuilt *prebuilt; /* or NULL */
    uint32_t random_seed;            /* 0 lets the fuzzer choose */
    bool only_fuzzes; /* for exactly its time, in which it makes only the builds of a frontier, and looks for
                         no bugs */
};

struct build_settings campaign_build_settings(const struct campaign *campaign);

#endif
