/* A tracefile for lcov and genhtml, with each feasible label as a branch. */
#ifndef FINECOV_COVERAGE_REPORT_LCOV_H
#define FINECOV_COVERAGE_REPORT_LCOV_H

#include "coverage/advice/advice.h"

#include <stdio.h>

/* Warns on standard error of each file that it has to leave out. */
void lcov_print(const struct advice *advice, FILE *stream);

#endif
