/* Repairing a checksum or a length that a change has broken.
 *
 * A *check* is a condition that compares two numbers, of which both vary from run to run. If one of them
 * stands in the input, the other is put in its place. Each condition that has come true is taken for a failed
 * check at first, and goes on being noted until it has used up its tries. A repair that passes it earns more.
 */
#ifndef FINECOV_RUNTIME_REPAIR_H
#define FINECOV_RUNTIME_REPAIR_H

#include <stddef.h>

enum { REPAIR_FIRST_TRIES = 256 };

/* Call it after a run of shared->candidate. It may change that and run it again. */
void repair_candidate(size_t size);

#endif
