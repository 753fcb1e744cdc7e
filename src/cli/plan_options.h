/* A plan's targets and arms, which are written in the options of `finecov fuzz`. */
#ifndef FINECOV_CLI_PLAN_OPTIONS_H
#define FINECOV_CLI_PLAN_OPTIONS_H

#include "experiment/trials/task.h"

campaign_reader plan_options_read;

#endif
