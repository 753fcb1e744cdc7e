/* Bugs as SARIF 2.1.0, which code scanning services take. */
#ifndef FINECOV_REPORT_SARIF_H
#define FINECOV_REPORT_SARIF_H

#include "advice/advice.h"

/* The advice must have bugs. Those that are fixed are left out. */
json_t *sarif_of(struct arena *arena, const struct advice *advice);

#endif
