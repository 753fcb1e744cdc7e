/* What the engine spends its time on. */
#ifndef FINECOV_RUNTIME_SCHEDULE_H
#define FINECOV_RUNTIME_SCHEDULE_H

#include <stdint.h>

enum { SCHEDULE_LAST_RANK = 4 };

/* From 1 for the labels that matter most. One of rank n gets an nth of their time. */
unsigned schedule_rank(uint32_t label);

/* Works on one input, usually for a few milliseconds. */
void schedule_step(void);

#endif
