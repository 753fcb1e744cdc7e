/* Leaving out of a list what a failure does not need. */
#ifndef FINECOV_FUZZ_BUGS_SHRINK_H
#define FINECOV_FUZZ_BUGS_SHRINK_H

#include "base/text.h"

enum shrink_answer { SHRINK_STILL_FAILS, SHRINK_PASSES, SHRINK_STOP };

/* The text holds items of this size. It tries to do without ever shorter runs of them: anywhere while there
 * are at most 64 such runs, and else only at the end. Returns false if the test has stopped it; the items
 * still fail. */
bool shrink(struct text *items, size_t item_size,
            enum shrink_answer (*test)(void *context, const struct text *items), void *context);

#endif
