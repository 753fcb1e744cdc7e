/* The labelled files of the program, and what their probes call. */
#ifndef FINECOV_RUNTIME_UNITS_H
#define FINECOV_RUNTIME_UNITS_H

#include "interface.h"

#include <stdint.h>

enum use {
    USE_UNKNOWN,
    USE_PLAIN,   /* only accesses to memory are checked */
    USE_TRACING, /* every visit is seen, for `finecov cover` or for a report */
    USE_ENGINE
};

/* It follows from the environment. */
enum use units_use(void);

/* The label's byte in the measuring record. */
unsigned char *units_flags(const struct __finecov_unit *unit, unsigned label);

void units_record_hit(const struct __finecov_unit *unit, unsigned label);

/* Shows the memory of each unit's measuring record, which the engine never uses. */
void units_list_records(void (*show)(uintptr_t start, uintptr_t end));

#endif
