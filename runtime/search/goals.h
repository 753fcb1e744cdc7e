/* For each label that is not yet true, the least distance so far and the input that holds it.
 *
 * A run reports only the distances that are less than those, so most runs report none. To learn a label's
 * distance in every run, watch it. */
#ifndef FINECOV_RUNTIME_GOALS_H
#define FINECOV_RUNTIME_GOALS_H

#include "shared.h"

/* From the program, in any thread. */
void goals_note(uint32_t label, struct visit visit);

struct verdict {
    bool covers;         /* a label is true for the first time */
    bool is_on_new_path; /* one would be, had the run not crashed or been cut short */
};

/* Takes in what the run has reported. */
struct verdict goals_judge(const struct run *run);

/* Drops what has been reported outside any run. */
void goals_forget(void);

/* The label's distance in the last run, or UNREACHED if that was not reported. */
uint64_t goals_distance(uint32_t label);

/* Whether there is something to gain by working on it. */
bool goals_is_open(uint32_t label);

/* Most accesses to a member of a structure are as far from its ends in every run. Such a label gets little
 * time until its distance is seen to move. */
void goals_promote(uint32_t label);

/* A label that has come true is still noted, as long as repair.h has a use for it. This ends that. */
void goals_drop_check(uint32_t label);

void goals_watch(uint32_t label);
void goals_unwatch(uint32_t label);
void goals_unwatch_all(void);

/* Whether runs also report distances that equal the least, so that a smaller or quicker input can take over.
 * That slows them. */
void goals_want_ties(bool wants_ties);

#endif
