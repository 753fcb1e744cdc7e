/* Static pages that work offline: an overview, the functions, and each source with its labels. */
#ifndef FINECOV_REPORT_HTML_H
#define FINECOV_REPORT_HTML_H

#include "base/error.h"
#include "coverage/coverage.h"
#include "crashes/bug.h"

/* The folder is new, empty, or holds an earlier report, whose pages are replaced. `bugs` is NULL unless the
 * folder is in that of a campaign. */
bool html_write(const struct coverage *coverage, const struct bugs *bugs, const char *folder,
                struct error *error);

#endif
