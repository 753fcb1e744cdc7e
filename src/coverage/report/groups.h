/* Counts of labels by criterion, file or function. */
#ifndef FINECOV_COVERAGE_REPORT_GROUPS_H
#define FINECOV_COVERAGE_REPORT_GROUPS_H

#include "coverage/store/coverage.h"

enum grouping { BY_CRITERION, BY_FILE, BY_FUNCTION };

struct group {
    const char *name;
    const struct label_row *first;
    size_t labels, by_status[STATUS_COUNT];
};

typedef LIST(struct group *) group_list;

/* Criteria come in the order of their table, and the others in that of the labels. None is empty. */
group_list groups_count(struct arena *arena, const struct coverage *coverage, enum grouping grouping);

struct group groups_of(const struct coverage *coverage, const struct label_row *labels, size_t count);
struct group groups_total(const struct coverage *coverage);

/* The denominator of every share. */
size_t group_feasible(const struct group *group);

/* Such as "33.3%". */
const char *group_share(struct arena *arena, const struct group *group);

/* Those with most labels that are reached and not covered come first. */
void groups_sort_by_misses(group_list *groups);

#endif
