/* The engine's side of the files that control.h describes. */
#ifndef FINECOV_RUNTIME_EXCHANGE_H
#define FINECOV_RUNTIME_EXCHANGE_H

#include "shared.h"

enum { EXCHANGE_PATH_BYTES = 4096 };

/* Returns `path`, with that of this job's file of the given name. */
const char *exchange_path(char path[EXCHANGE_PATH_BYTES], const char *name);

/* Returns whether all the bytes were written. */
bool exchange_write(int descriptor, const void *bytes, size_t size);

void exchange_send(enum search_find kind, const struct run *run);

/* Runs the new entries of the inbox, and waits for the rest of the seeds. Saves the held inputs now and then.
 * Ends the process if finecov search asks for that. */
void exchange_attend(void);

/* For a new state: if the last one was destroyed while an entry ran, that entry is not run again. */
void exchange_skip_destructive(void);

#endif
