/* The end of a campaign: summary.json, the pages, and a few lines on standard output. */
#ifndef FINECOV_CAMPAIGN_OUTCOME_H
#define FINECOV_CAMPAIGN_OUTCOME_H

#include "campaign/harvest.h"

enum ending { ENDING_TIME, ENDING_INTERRUPT, ENDING_FUZZER, ENDING_FAILURE, ENDING_COUNT };

struct round_record {
    enum strategy labels;
    size_t label_count;
    int64_t start_ms, end_ms;
    struct progress progress;
    size_t covered, corpus; /* at its end */
};

struct outcome {
    enum ending ending;
    int64_t start_ms; /* by clock_ms */
    LIST(struct round_record) rounds;
};

/* The harvest must have coverage. */
bool outcome_report(const struct outcome *outcome, const struct harvest *harvest, struct error *error);

#endif
