/* How near the inputs came to making a label true, as a search build measures it. */
#ifndef FINECOV_COVERAGE_STORE_CLOSEST_H
#define FINECOV_COVERAGE_STORE_CLOSEST_H

#include "base/arena.h"
#include "search/interface.h"

#include <stdbool.h>
#include <stdint.h>

struct closest_row {
    const char *operands; /* as compile/rewrite/operands.h describes them */
    uint64_t distance;
    uint64_t farthest; /* of the least distances of single inputs */
    int64_t ties;      /* how many inputs came this close */
    int64_t input;     /* the smallest of them, counting from 1; or 0, and then */
    const char *path;  /* is a file that the search has kept outside the corpus */
    int64_t tried_ms;  /* that the search has aimed at the label */

    /* As in struct __finecov_closest. The ranges are over all inputs. For bytes they are those of a hash, and
     * for an access those of its offset and of its object's size. */
    int64_t values[3], ranges[2][2];
    unsigned char bytes[2][__FINECOV_KEPT_BYTES];
};

/* What one run did. */
struct approach {
    uint32_t label; /* its index */
    const char *operands;
    struct __finecov_closest closest;
};

bool closest_has_bytes(const char *operands);
bool closest_is_of_access(const char *operands);

/* The row for that run alone. */
struct closest_row closest_of_run(const struct approach *approach, int64_t input);

/* `wins_ties`: the input of `more` is to stand for both if they are equally close. */
void closest_merge(struct closest_row *row, const struct closest_row *more, bool wins_ties);

#endif
