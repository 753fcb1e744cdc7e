/* Where a site is, from the description of its unit. src/coverage/replay/record.h has the format. This runs
 * in a program that has just crashed, and so allocates nothing. */
#ifndef FINECOV_RUNTIME_PLACE_H
#define FINECOV_RUNTIME_PLACE_H

#include "interface.h"

enum { PLACE_MOST_BYTES = 1024, PLACE_ID_BYTES = 17 };

struct place {
    unsigned long line;
    char file[PLACE_MOST_BYTES], function[PLACE_MOST_BYTES], expression[PLACE_MOST_BYTES];
};

void place_of_site(const struct __finecov_unit *unit, unsigned site, struct place *place);

/* Returns `id`. The label is one of the site's. */
const char *place_label_id(const struct __finecov_unit *unit, unsigned site, unsigned label,
                           char id[PLACE_ID_BYTES]);

#endif
