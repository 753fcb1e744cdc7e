/* The solver's answers, remembered within a file and from one build to the next.
 *
 * An answer is stored under a 128-bit hash of its whole question, so an edit can never make it stale. The
 * folder has 256 files, each shared by the sources whose names hash to it, and each emptied once it passes
 * 256 KiB. Any of them may be missing, damaged or read-only, which only costs time. */
#ifndef FINECOV_COMPILE_PRUNE_PROOFS_H
#define FINECOV_COMPILE_PRUNE_PROOFS_H

#include "compile/prune/question.h"

struct proofs;

/* `folder` may be NULL. `source` is a name of the file that is the same in every build folder. */
struct proofs *proofs_open(struct arena *arena, const char *folder, const char *source);

struct answer proofs_ask(struct proofs *proofs, const struct question *question);

/* Stores the new answers. */
void proofs_close(struct proofs *proofs);

#endif
