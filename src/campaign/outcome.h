/* The end of a campaign: summary.json, the pages, a few lines on standard output, and the exit status. */
#ifndef FINECOV_CAMPAIGN_OUTCOME_H
#define FINECOV_CAMPAIGN_OUTCOME_H

#include "campaign/course.h"

bool outcome_report(const struct course *course, struct error *error);

/* Fails if the user has asked for that, and there is a bug. */
bool outcome_check(const struct course *course, struct error *error);

#endif
