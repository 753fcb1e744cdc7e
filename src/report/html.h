/* Static pages that work offline: an overview, the functions, and each source with its labels. */
#ifndef FINECOV_REPORT_HTML_H
#define FINECOV_REPORT_HTML_H

#include "advice/advice.h"

/* The folder is new, empty, or holds an earlier report, whose pages are replaced. */
bool html_write(const struct advice *advice, const char *folder, struct error *error);

#endif
