/* The builds of a campaign's target. */
#ifndef FINECOV_CAMPAIGN_BUILDS_H
#define FINECOV_CAMPAIGN_BUILDS_H

#include "campaign/campaign.h"

struct builds {
    const char *fuzzed; /* with labels as branches, or with none for the plain strategy */
    const char *measured;
    const char *plain; /* without labels, to reproduce crashes */
    bool is_harness;   /* it has LLVMFuzzerTestOneInput in place of main */
};

/* Builds into the folder. A compiler's messages about the sources go to standard error. */
bool builds_make(struct arena *arena, const struct campaign *campaign, const char *folder,
                 struct builds *builds, struct error *error);

#endif
