/* Keeps, for `finecov cover`, how close each label comes to being true in a run, and with which values. */
#ifndef FINECOV_RUNTIME_CLOSEST_H
#define FINECOV_RUNTIME_CLOSEST_H

#include "access.h"

/* The distance is not 0. Returns false if there is no more need to note the label. */
bool closest_note(const struct __finecov_unit *unit, unsigned label, uint64_t distance, uint64_t left,
                  uint64_t right);

/* For an access that is within its object. */
void closest_note_access(const struct bad_access *access, struct room room);

#endif
