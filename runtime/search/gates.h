/* Which sites compute distances, and which distances they report.
 *
 * A site whose labels are all true is off for good. Any other has a number of visits, and rests once it has
 * used them: until it is woken, it sees only an outcome that it has never had. So a site in a hot loop costs
 * little. Accesses to memory have no gates, and are always checked. */
#ifndef FINECOV_RUNTIME_GATES_H
#define FINECOV_RUNTIME_GATES_H

#include "shared.h"

/* Numbers its labels, and puts its controls into the shared state. */
void gates_add_unit(struct __finecov_unit *unit);

/* The label is reported at distances below this one. */
void gates_set_threshold(uint32_t label, uint64_t threshold);

/* Wakes the label's site, or switches it off. */
void gates_update(uint32_t label);

void gates_rest(uint32_t site);

/* If `is_thorough`, no site rests until the next call. */
void gates_wake_all(bool is_thorough);

#endif
