/* What a campaign does with new inputs: groups the crashes, measures, and picks the next round's seeds. */
#ifndef FINECOV_CAMPAIGN_HARVEST_H
#define FINECOV_CAMPAIGN_HARVEST_H

#include "campaign/builds.h"

struct harvest {
    struct builds *builds;
    struct triage triage;
    struct map triaged, measured; /* paths below the campaign's folder */
    struct map inherited;         /* crashes that were there at the start */
    size_t counts[FINDING_COUNT];
    size_t covered, feasible;
    bool has_coverage; /* the coverage file is of this campaign's build */
    bool is_uniform;   /* all inputs reach the same code and cover the same labels */
    int64_t spent_ms;  /* not counting builds */
};

/* Measures what the folder holds, and sees to it that there is a seed. */
bool harvest_start(struct harvest *harvest, struct builds *builds, struct error *error);

/* Unless it `is_thorough`, it may leave some crashes for the next time. After an interrupt it can run again.
 */
bool harvest_run(struct harvest *harvest, bool is_thorough, struct error *error);

#endif
