#include "coverage/store/closest.h"

#include "base/hash.h"

#include <ctype.h>
#include <string.h>

bool closest_has_bytes(const char *operands)
{
    return tolower((unsigned char)operands[0]) == 'b';
}

bool closest_is_of_access(const char *operands)
{
    return tolower((unsigned char)operands[0]) == 'r' || tolower((unsigned char)operands[0]) == 'w';
}

struct closest_row closest_of_run(const struct approach *approach, int64_t input)
{
    const struct __finecov_closest *run = &approach->closest;
    struct closest_row row = {.operands = approach->operands,
                              .distance = run->distance,
                              .farthest = run->distance,
                              .ties = 1,
                              .input = input,
                              .values = {run->values[0], run->values[1], run->values[2]}};
    memcpy(row.ranges, run->seen.ranges, sizeof row.ranges);
    for (size_t i = 0; i < 2 && closest_is_of_access(row.operands); i++)
        row.ranges[i][0] = row.ranges[i][1] = row.values[2 * i];
    for (size_t i = 0; i < 2 && closest_has_bytes(row.operands); i++) {
        /* The program may have written over its record. */
        size_t size = (uint64_t)row.values[i + 1] <= __FINECOV_KEPT_BYTES ? (size_t)row.values[i + 1] : 0;
        row.values[i + 1] = (int64_t)size;
        memcpy(row.bytes[i], run->seen.bytes[i], size);
        row.ranges[i][0] = row.ranges[i][1] = (int64_t)hash_bytes((const char *)row.bytes[i], size);
    }
    return row;
}

void closest_merge(struct closest_row *row, const struct closest_row *more, bool wins_ties)
{
    for (size_t i = 0; i < 2; i++) {
        row->ranges[i][0] = more->ranges[i][0] < row->ranges[i][0] ? more->ranges[i][0] : row->ranges[i][0];
        row->ranges[i][1] = more->ranges[i][1] > row->ranges[i][1] ? more->ranges[i][1] : row->ranges[i][1];
    }
    row->farthest = more->farthest > row->farthest ? more->farthest : row->farthest;
    if (more->distance > row->distance)
        return;
    bool is_tie = more->distance == row->distance;
    row->ties = more->ties + (is_tie ? row->ties : 0);
    if (is_tie && !wins_ties)
        return;
    row->distance = more->distance;
    row->input = more->input;
    row->path = more->path;
    memcpy(row->values, more->values, sizeof row->values);
    memcpy(row->bytes, more->bytes, sizeof row->bytes);
}
