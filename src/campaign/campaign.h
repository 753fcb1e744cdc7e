/* One run of `finecov fuzz`: build, fuzz and measure in rounds, then sum up. */
#ifndef FINECOV_CAMPAIGN_CAMPAIGN_H
#define FINECOV_CAMPAIGN_CAMPAIGN_H

#include "fuzzers/fuzzer.h"

/* Also says which labels a build or a round has. */
enum strategy { STRATEGY_FRONTIER, STRATEGY_ALL, STRATEGY_PLAIN, STRATEGY_COUNT };

/* Either C files that we compile, or a project with a build of its own. */
struct target {
    string_list sources, flags;
    const char *tree; /* the project's folder, absolute; NULL for C files */
    const char *build_command;
    const char *program; /* the project's, relative to its folder */
    string_list arguments, environment;
};

struct campaign {
    struct target target;
    const struct fuzzer *fuzzer;
    enum strategy strategy;
    const char *criteria;   /* NULL for FINECOV_CRITERIA or the default */
    const char *sanitizers; /* for replaying the whole corpus, or NULL */
    const char *dictionary; /* its text, or NULL */
    string_list fuzzer_options;
    string_list seeds; /* files and folders */
    const char *folder;
    size_t jobs;
    int64_t time_ms, timeout_ms;
    bool is_timeout_chosen, wants_companion, fails_on_crash;
};

const char *strategy_name(enum strategy strategy);

/* An interrupt ends the fuzzing early; what was found is still measured and reported. */
bool campaign_run(struct arena *arena, const struct campaign *campaign, struct error *error);

#endif
