/* The members of `finecov report --json` other than its labels. docs/reference.md describes them. */
#ifndef FINECOV_COVERAGE_REPORT_ADVICE_JSON_H
#define FINECOV_COVERAGE_REPORT_ADVICE_JSON_H

#include "coverage/advice/advice.h"

json_t *advice_json(struct arena *arena, const struct advice *advice);

#endif
