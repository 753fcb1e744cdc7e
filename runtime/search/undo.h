/* The system calls that a whole run of a program may make within a worker, since what they change in the
 * process can be undone: its descriptors, its mappings and its handlers of signals. What they do to files
 * stays, as it would after a process of its own. */
#ifndef FINECOV_RUNTIME_UNDO_H
#define FINECOV_RUNTIME_UNDO_H

#include "calls.h"

/* False if nothing can be undone here. */
bool undo_prepare(void);

/* For a calls_handler. After false, the process can no longer be put back. */
bool undo_make_call(struct call *call);

/* Undoes all calls so far. */
void undo_calls(void);

#endif
