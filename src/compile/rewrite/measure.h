/* What measure mode adds to a file besides its probes. coverage/replay/record.h describes the record that it
 * writes.
 */
#ifndef FINECOV_COMPILE_REWRITE_MEASURE_H
#define FINECOV_COMPILE_REWRITE_MEASURE_H

#include "compile/rewrite/record_text.h"
#include "compile/rewrite/rewrite.h"

struct record_shape measure_prepare(struct arena *arena, const struct labelled *labelled, enum mode mode);

/* The first goes before the program's text, and the second after it. */
void measure_add_runtime(const struct record_shape *shape, const struct dialect *dialect,
                         struct text *output);
void measure_add_description(const struct record_shape *shape, struct text *output);

#endif
