/* The end of a search: the coverage file, summary.json, the pages, and a few lines on standard output. */
#ifndef FINECOV_FUZZ_SEARCH_RESULT_H
#define FINECOV_FUZZ_SEARCH_RESULT_H

#include "fuzz/bugs/bug.h"
#include "fuzz/search/engines.h"
#include "fuzz/search/search.h"
#include "fuzz/search/sync.h"

struct search_result {
    const char *ended_by; /* "time", "interrupt" or "failure" */
    int64_t start_ms, end_ms;
    const struct engines *engines;
    struct bugs *bugs;
    const struct sync *sync; /* or NULL */
};

/* Measures the corpus and the crashes first, in new processes. */
bool result_report(struct arena *arena, const struct search *search, const struct search_result *result,
                   struct error *error);

#endif
