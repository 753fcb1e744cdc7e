/* The values with which a label came closest to being true, for people and as JSON. */
#ifndef FINECOV_COVERAGE_ADVICE_VALUES_H
#define FINECOV_COVERAGE_ADVICE_VALUES_H

#include "base/json.h"
#include "coverage/store/coverage.h"

struct operand {
    const char *text;
    char kind;     /* a small letter of compile/rewrite/operands.h */
    bool is_fixed; /* by the source */
    bool varies;   /* it had more than one value */
    bool has_range;
    int64_t value, least, greatest;
    struct text bytes;
};

typedef LIST(struct operand) operand_list;

/* `closest` may be NULL. An access has three: its offset, its size, and the size of its object. */
operand_list values_operands(struct arena *arena, const struct closest_row *closest);

/* `value` is one of the operand's three. */
const char *values_show(struct arena *arena, const struct operand *operand, int64_t value);
json_t *values_json(struct arena *arena, const struct operand *operand, int64_t value);

/* Such as "wrote byte 45 of a block of 48", or "length was 45". */
const char *values_at_closest(struct arena *arena, const struct closest_row *closest);

/* Such as "length was 0 to 255, and 45 at the closest". */
const char *values_seen(struct arena *arena, const struct closest_row *closest);

#endif
