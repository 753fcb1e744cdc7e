/* A copy of all the memory that a run can change, except the stack: the variables of the program and of its
 * libraries, the C library's among them, what the program has mapped, and the blocks of the heap. */
#ifndef FINECOV_RUNTIME_SNAPSHOT_H
#define FINECOV_RUNTIME_SNAPSHOT_H

#include <stdbool.h>

/* False if it could not undo a run, because the process has threads or shares memory, or if a new process
 * would be quicker. */
bool snapshot_take(void);

void snapshot_restore(void);

#endif
