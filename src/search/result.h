/* The end of a search: the coverage file, summary.json, the pages, and a few lines on standard output. */
#ifndef FINECOV_SEARCH_RESULT_H
#define FINECOV_SEARCH_RESULT_H

#include "search/finds.h"
#include "search/job.h"
#include "search/search.h"

struct search_result {
    const char *ended_by; /* "time", "interrupt" or "failure" */
    int64_t start_ms, end_ms;
    struct job_counts counts; /* of all jobs */
};

/* Measures the corpus and the crashes first, in new processes. */
bool result_report(struct arena *arena, const struct search *search, const struct finds *finds,
                   const struct search_result *result, struct error *error);

#endif
