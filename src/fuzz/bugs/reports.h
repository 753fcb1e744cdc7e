/* Reading what sanitizers, libFuzzer and search builds report. */
#ifndef FINECOV_FUZZ_BUGS_REPORTS_H
#define FINECOV_FUZZ_BUGS_REPORTS_H

#include "fuzz/bugs/fault.h"

/* The sanitizers' option that makes them print stacks as reports_parse reads them. */
#define REPORTS_STACK_OPTION "stack_trace_format='#frame\t%n\t%o\t%m'"

/* The reports of sanitizers and of libFuzzer in the text, in order. Paths below `root` are made relative. */
fault_list reports_parse(struct arena *arena, const char *text, struct symbols *symbols, const char *root);

/* The file that a search build writes, as runtime/search/control.h describes it. False if it is not that. */
bool reports_parse_search(struct arena *arena, const char *text, struct fault *fault);

/* From "SUMMARY: AddressSanitizer: heap-buffer-overflow ...", or NULL. */
const char *reports_kind_in_summary(struct arena *arena, const char *line);

/* The program's last words may say more than a report, as those of assert do. */
const char *reports_last_words(struct arena *arena, const char *errors);

/* For a program that died without a report. */
struct fault reports_of_signal(struct arena *arena, int signal_number, const char *errors);

#endif
