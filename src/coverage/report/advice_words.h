/* The sentences about blockers and near misses, which the text and the pages share. */
#ifndef FINECOV_COVERAGE_REPORT_ADVICE_WORDS_H
#define FINECOV_COVERAGE_REPORT_ADVICE_WORDS_H

#include "coverage/advice/advice.h"

/* One thing that is known of a blocker. What its words have between backquotes is code. */
struct blocker_fact {
    const char *name, *words;
    bool is_code;
};

typedef LIST(struct blocker_fact) fact_list;

fact_list words_for_blocker(struct arena *arena, const struct blocker *blocker);

/* Such as "1 line", or "412 lines and 3 functions". */
const char *words_for_size(struct arena *arena, size_t lines, size_t functions);

/* Why the function is not reached. */
const char *words_for_unreachable(struct arena *arena, const struct unreachable *unreachable);

/* "3 away", or what else says how close the label has come. */
const char *words_for_distance(struct arena *arena, const struct label_row *label);

/* Such as "1 file and 3 functions". */
const char *words_for_gaps(struct arena *arena, const struct gaps *gaps);

#endif
