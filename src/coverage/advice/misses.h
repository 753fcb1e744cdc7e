/* Near misses: the labels that are reached and never true, those that most deserve a look first. */
#ifndef FINECOV_COVERAGE_ADVICE_MISSES_H
#define FINECOV_COVERAGE_ADVICE_MISSES_H

#include "coverage/store/coverage.h"

typedef LIST(const struct label_row *) label_list;

/* Labels that are missed for one reason are there once. Without distances, those that most inputs reach come
 * first. */
label_list misses_rank(struct arena *arena, const struct coverage *coverage);

/* Whether the access reached the very edge of its object, as correct code does. */
bool miss_is_exact_fit(const struct label_row *label);

#endif
