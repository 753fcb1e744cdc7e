/* All that a report says, whatever its form. */
#ifndef FINECOV_COVERAGE_ADVICE_ADVICE_H
#define FINECOV_COVERAGE_ADVICE_ADVICE_H

#include "coverage/advice/cure.h"
#include "coverage/advice/gaps.h"
#include "coverage/advice/lines.h"
#include "coverage/advice/misses.h"

struct advice {
    const struct coverage *coverage;
    struct blockers blockers;
    label_list misses;
    struct program_lines lines;
    struct gaps gaps;
};

/* The labels must be sorted, and stay where they are. */
struct advice advice_make(struct arena *arena, const struct coverage *coverage);

/* The tokens that the blockers suggest, as a dictionary for AFL++, libFuzzer and --dict. "" if there are
 * none.
 */
const char *advice_dictionary(struct arena *arena, const struct advice *advice);

/* How long the search has aimed at the blocker. */
int64_t advice_tried_ms(const struct blocker *blocker);

/* How many inputs reach its first decision, or 0 if that is not known. */
int64_t advice_reaching_inputs(const struct blocker *blocker);

#endif
