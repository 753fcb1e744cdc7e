/* When a campaign measures, rebuilds and stops. All times count from its start. */
#ifndef FINECOV_FUZZ_CAMPAIGN_SCHEDULE_H
#define FINECOV_FUZZ_CAMPAIGN_SCHEDULE_H

#include "base/list.h"

#include <stdint.h>

/* With fewer inputs no label is rare, so the plain fuzzer goes first. */
enum { MATURE_INPUTS = 100 };

/* AFL++ sleeps for two seconds when it starts. */
enum { LEAST_ROUND_MS = 3000 };

struct sample {
    int64_t time_ms;
    size_t covered, inputs;
};

/* The caller sets the first six. */
struct schedule {
    struct arena *arena;
    int64_t total_ms;
    int64_t chosen_round_ms; /* by the user, whatever the rebuilds cost; or 0 */
    bool rebuilds;
    bool is_exact;      /* nothing has to be done after the fuzzing, and there is no time beyond the total */
    int64_t backlog_ms; /* replays that must be made before the end */

    int64_t first_round_ms, round_start_ms, round_ms;
    int64_t rebuild_ms, measurement_ms; /* what the next of each should cost */
    bool is_plain;
    size_t inputs_at_start;
    LIST(struct sample) samples;
};

/* After a measurement, which took `cost_ms`. */
void schedule_note(struct schedule *schedule, struct sample sample, int64_t cost_ms);

/* `build_ms` is what the builds for this round took. There must be a sample. */
void schedule_start_round(struct schedule *schedule, int64_t now_ms, int64_t build_ms, bool is_plain);

int64_t schedule_next_measurement_ms(const struct schedule *schedule);

/* When the fuzzers must stop, for the report to be ready in time. */
int64_t schedule_end_ms(const struct schedule *schedule);

/* Whether the first builds have left too little time for a round. The campaign then takes as long as it
 * needs. */
bool schedule_is_overrun(const struct schedule *schedule);

/* When the last replay must have ended. `builds_end_ms` is until when builds were waited for. */
int64_t schedule_deadline_ms(const struct schedule *schedule, int64_t builds_end_ms);

/* Whether the round should end at the last sample. `overhead_ms` is what builds and replays have taken. */
bool schedule_wants_rebuild(const struct schedule *schedule, int64_t overhead_ms);

#endif
