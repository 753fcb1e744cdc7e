/* The instances of a fuzzer, from their start until the next rebuild. */
#ifndef FINECOV_FUZZ_CAMPAIGN_ROUND_H
#define FINECOV_FUZZ_CAMPAIGN_ROUND_H

#include "fuzz/builds/builds.h"
#include "fuzz/search/sync.h"

struct member {
    struct instance instance;
    const struct pair *pair;
    pid_t supervisor, helper; /* 0 while they do not run */
    int64_t start_ms;
    bool has_lost_seed; /* since it started, one that it was given has proved to crash or hang */
    size_t failures, recent_failures;
    uint64_t earlier_executions; /* of its starts before this one */
    int64_t cpu_ms;
    struct progress last; /* of the start before this one */
};

struct round_settings {
    const char *dictionary; /* its text, or NULL */
    string_list options;    /* the user's, for the fuzzer */
    size_t jobs, plain_jobs;
    int64_t timeout_ms;
    bool is_timeout_chosen;
    uint32_t random_seed; /* 0 lets the fuzzer choose */
};

struct round {
    struct arena *arena;
    const struct build_context *context;
    struct fuzzing fuzzing;
    struct member *members;
    struct map collected;
    struct sync sync;          /* for a fuzzer without inboxes */
    uint32_t next_random_seed; /* or 0 */
};

/* With a labelled pair, the first instance and every second one run that. After a failure, too, the round has
 * to be stopped and freed. */
bool round_start(struct round *round, const struct builds *builds, const struct round_settings *settings,
                 size_t number, struct error *error);

/* Starts again what has stopped. Fails if that keeps happening. `is_over` is set if all instances have ended
 * well of their own accord, as the user's options may ask. */
bool round_tend(struct round *round, bool *is_over, struct error *error);

/* Speeds and executions are sums, and edges those of the first instance. */
struct progress round_progress(const struct round *round);

/* Keeps what the instances have found since the last time, and shares it among them. */
bool round_collect(struct round *round, struct error *error);

/* Hands the instances an input of the corpus that they have not found. */
bool round_give(struct round *round, const char *path, struct error *error);

/* They go on by themselves after this time, which must be within the fuzzer's longest pause. */
void round_pause(const struct round *round, int duration_ms);

/* Of the instances that have ended. */
int64_t round_cpu_ms(const struct round *round);

void round_stop(struct round *round);

/* If all was collected, removes the fuzzers' copies of it. */
void round_free(struct round *round, bool is_collected);

#endif
