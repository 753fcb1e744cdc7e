/* The verdict on an access to memory that the quick test of prelude.c has not passed. */
#ifndef FINECOV_RUNTIME_ACCESS_H
#define FINECOV_RUNTIME_ACCESS_H

#include "stop.h"

/* The bytes of the object on either side of the access. They count as far if its bounds are not known. */
struct room {
    uint64_t before, after;
};

/* Does not return from a fault. `access` has its unit, its site, its size and the first of its labels. The
 * rest is as for `access` in unit.h. */
struct room access_check(struct bad_access *access, uintptr_t address, uintptr_t origin, uintptr_t end);

#endif
