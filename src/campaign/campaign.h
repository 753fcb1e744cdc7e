/* One run of `finecov fuzz`: build, fuzz and measure in rounds, then sum up. */
#ifndef FINECOV_CAMPAIGN_CAMPAIGN_H
#define FINECOV_CAMPAIGN_CAMPAIGN_H

#include "campaign/strategy.h"
#include "campaign/target.h"
#include "fuzzers/dictionary.h"
#include "fuzzers/fuzzer.h"

/* For a fuzzer that gets labels. These showed the most bugs in the trials of docs/tuning.md. */
#define CAMPAIGN_CRITERIA "boundary,fault,steps"

/* What makes a campaign one trial of an experiment. It fuzzes for exactly its time, in which it makes only
 * the builds of a frontier, and it neither groups crashes nor reports. */
struct trial_terms {
    const char *shelf; /* the folder of the builds that trials share */
    uint64_t recipe;   /* a hash of the variables that these builds depend on */
    uint32_t random_seed;
};

/* What a trial did with its time. */
struct trial_account {
    int64_t start_ms; /* since 1970 */
    int64_t elapsed_ms, cpu_ms, labelled_ms, overhead_ms;
    int64_t executions, rounds;
};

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
    const struct trial_terms *trial; /* or NULL */
};

/* An interrupt ends the fuzzing early; what was found is still measured and reported. */
bool campaign_run(struct arena *arena, const struct campaign *campaign, struct error *error);

/* For a campaign with `trial`. An interrupt is a failure. */
bool campaign_run_trial(struct arena *arena, const struct campaign *campaign, struct trial_account *account,
                        struct error *error);

#endif
