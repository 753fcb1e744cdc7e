/* What a campaign found, on the first page of its report. */
#ifndef FINECOV_FUZZ_BUGS_HTML_BUGS_H
#define FINECOV_FUZZ_BUGS_HTML_BUGS_H

#include "coverage/advice/advice.h"
#include "fuzz/bugs/bug.h"

/* As html_write. The bugs are sorted, or NULL if the coverage is not a campaign's. */
bool html_write_with_bugs(const struct advice *advice, const struct bugs *bugs, const char *folder,
                          struct error *error);

#endif
