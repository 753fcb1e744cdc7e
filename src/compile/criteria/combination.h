/* The combinations of a decision's conditions that can be observed. */
#ifndef FINECOV_COMPILE_CRITERIA_COMBINATION_H
#define FINECOV_COMPILE_CRITERIA_COMBINATION_H

#include "compile/criteria/finder.h"

enum { COMBINATION_MOST_CONDITIONS = 12 };

struct combination {
    enum state states[COMBINATION_MOST_CONDITIONS];
    bool has_skipped; /* a condition has a value though the program skips it */
};

typedef LIST(struct combination) combination_list;

/* True before false, and the last condition changes fastest. Unless it `looks_ahead`, no skipped condition
 * has a value. */
combination_list combinations_of(struct arena *arena, const struct decision *decision, bool looks_ahead);

/* Gives the latest candidate a label for each value of each condition, in place of their combinations. */
void combinations_label_singly(struct finder *finder, const struct decision *decision);

#endif
