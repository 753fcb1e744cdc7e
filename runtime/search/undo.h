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

/* Whether a file that the run has created is still there. Its name may hold the number of the process, which
 * the next run should then not share. */
bool undo_has_left_file(void);

/* Removes the files that the run has created, before it is begun again in another process. */
void undo_new_files(void);

/* Undoes all calls so far. */
void undo_calls(void);

#endif
