/* A copy of all the memory that a run can change: the variables of the program and of its libraries, the C
 * library's among them, what the program has mapped, the blocks of the heap, and if wanted the stack. */
#ifndef FINECOV_RUNTIME_SNAPSHOT_H
#define FINECOV_RUNTIME_SNAPSHOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SNAPSHOT_MOST_BYTES = 16 << 20 };

/* False if it could not undo a run, because the process has threads or shares memory, or if it would have
 * more than `most_bytes`. It has the main stack from `stack_start` up, unless that is 0; then it must be
 * taken and restored on another stack. */
bool snapshot_take(size_t most_bytes, uintptr_t stack_start);

void snapshot_restore(void);

#endif
