/* Static pages that work offline: an overview, the functions, and each source with its labels. */
#ifndef FINECOV_COVERAGE_REPORT_HTML_H
#define FINECOV_COVERAGE_REPORT_HTML_H

#include "coverage/advice/advice.h"

struct report;

/* What a campaign adds to its pages. */
struct html_campaign {
    const char *folder; /* absolute; inputs are named from there */
    void (*add_first_section)(struct report *report);
    const void *context;
};

/* `campaign` may be NULL. The folder is new, empty, or holds an earlier report, whose pages are replaced. */
bool html_write(const struct advice *advice, const struct html_campaign *campaign, const char *folder,
                struct error *error);

#endif
