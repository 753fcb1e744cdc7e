/* What a campaign says while it runs, on standard error. On a terminal the status is one line that changes.
 */
#ifndef FINECOV_FUZZ_OUTPUT_STATUS_H
#define FINECOV_FUZZ_OUTPUT_STATUS_H

#include "base/error.h"
#include "fuzz/bugs/bug.h"

/* The time, and the words after it. */
void status_show(int64_t elapsed_ms, int64_t total_ms, const char *words);

/* How long to wait before it is shown again. */
int64_t status_pause_ms(int64_t elapsed_ms);

/* A line that stays. */
void status_note(const char *format, ...) PRINTF_LIKE(1);

/* The same for a bug, after these words. */
void status_note_bug(const char *words, const struct bug *bug);

/* An error that the campaign gets over, with what it does about it in place of the cure. */
void status_warn(const struct error *error, const char *consequence);

/* Call before printing anything else. */
void status_clear(void);

#endif
