/* What measure mode adds to a file besides its probes. coverage/record.h describes the record that it writes.
 */
#ifndef FINECOV_REWRITE_MEASURE_H
#define FINECOV_REWRITE_MEASURE_H

#include "label/label.h"

struct measure {
    size_t site_count, label_count;
    struct text description; /* of the sites and labels, as JSON */
};

struct measure measure_prepare(struct arena *arena, const struct source *source, site_list sites);

/* The first goes before the program's text, and the second after it. */
void measure_add_runtime(const struct measure *measure, const struct dialect *dialect, struct text *output);
void measure_add_description(const struct measure *measure, struct text *output);

#endif
