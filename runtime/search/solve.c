#include "solve.h"

#include "engine.h"
#include "field.h"
#include "goals.h"

#include <string.h>

enum { MOST_STEPS = 6, MOST_HALVINGS = 3, MOST_TRIED_BYTES = 4, MOST_REPLACED = 16 };

/* Holds the difference of any two values, and the product of such a difference and half a distance. */
__extension__ typedef __int128 wide;

struct point {
    wide value;
    uint64_t distance;
};

static bool is_done(uint32_t label)
{
    return !goals_is_open(label);
}

static struct point try_value(uint32_t label, struct field field, wide value)
{
    const struct input *base = shared->base;
    memcpy(shared->candidate, base->bytes, base->size);
    field_write(field, shared->candidate, (uint64_t)value);
    shared->changed_at = (uint32_t)field.lowest;
    engine_run(shared->candidate, base->size);
    return (struct point){value, goals_distance(label)};
}

/* Where the line through the two points meets zero, rounded away from the second. */
static wide next_value(struct point former, struct point latest)
{
    wide fall = (wide)former.distance - (wide)latest.distance, run = latest.value - former.value;
    if (fall < 0) {
        fall = -fall;
        run = -run;
    }
    __extension__ unsigned __int128 length = (unsigned __int128)(run < 0 ? -run : run) %
                                             ((unsigned __int128)1 << 64),
                                    step = (length * latest.distance + (uint64_t)fall - 1) / (uint64_t)fall;
    wide bounded = step >> 65 ? (wide)1 << 65 : (wide)step;
    return latest.value + (run < 0 ? -bounded : bounded);
}

/* Secant steps from the base's value, whose neighbour has the given distance. The program may read the field
 * as signed or not, so a step may leave the unsigned range by half. Returns whether a step wanted to go
 * further. */
static bool follow_slope(uint32_t label, struct field field, uint64_t distance, int side, uint64_t beside)
{
    wide start = field_read(field, shared->base->bytes), half = (wide)1 << (8 * field.width - 1);
    wide low = start < half ? -half : 0, high = (start < half ? 2 : 3) * half - 1;
    struct point former = {start, distance}, latest = {start + side, beside};
    bool wants_more = false;
    for (int step = 0; step < MOST_STEPS && former.distance != latest.distance && !is_done(label); step++) {
        wide value = next_value(former, latest);
        wants_more |= value < 0 || value >= 2 * half;
        /* If it is out of reach, the other reading's extreme may come closer. */
        if (value < low || value > high)
            try_value(label, field, value < low ? low + half : high - half);
        value = value < low ? low : value > high ? high : value;
        former = latest.distance < former.distance ? latest : former;
        if (value == latest.value || value == former.value || is_done(label))
            break;
        latest = try_value(label, field, value);
        for (int i = 0; i < MOST_HALVINGS && latest.distance == UNREACHED && !is_done(label); i++)
            latest = try_value(label, field, (latest.value + former.value) / 2);
        if (latest.distance == UNREACHED)
            break;
    }
    return wants_more;
}

/* Takes the byte for the lowest of a number, in ever wider fields. */
static void solve_at(uint32_t label, size_t offset, uint64_t distance)
{
    struct field byte = {offset, 1, false};
    uint8_t value = shared->base->bytes[offset];
    int side = value == UINT8_MAX ? -1 : 1;
    uint64_t beside = try_value(label, byte, value + side).distance;
    if ((beside == UNREACHED || beside == distance) && value > 0 && side > 0 && !is_done(label)) {
        side = -1;
        beside = try_value(label, byte, value + side).distance;
    }
    if (beside == UNREACHED || !follow_slope(label, byte, distance, side, beside))
        return;
    for (int order = 0; order < 2; order++)
        for (struct field field = {offset, 2, order}; field.width <= 8 &&
                                                      field_fits(field, shared->base->size) &&
                                                      follow_slope(label, field, distance, side, beside);)
            field.width *= 2;
}

/* Where the base has one side of the comparison, tries the other. Input that follows the side keeps its
 * place, or else moves along. */
static void replace_compared(uint32_t label, const struct compared *compared, int side)
{
    const struct input *base = shared->base;
    size_t old_size = compared->sizes[side], new_size = compared->sizes[!side];
    const uint8_t *at = base->bytes, *end = base->bytes + base->size;
    for (int count = 0; count < MOST_REPLACED && at < end && !is_done(label); count++, at++) {
        at = memmem(at, (size_t)(end - at), compared->bytes[side], old_size + (old_size == 0));
        if (!at || base->size + new_size > sizeof shared->candidate)
            return;
        size_t offset = (size_t)(at - base->bytes), rest = base->size - offset - old_size;
        shared->changed_at = (uint32_t)offset;
        memcpy(shared->candidate, base->bytes, offset);
        memcpy(shared->candidate + offset, compared->bytes[!side], new_size);
        memcpy(shared->candidate + offset + new_size, at + old_size, rest);
        engine_run(shared->candidate, offset + new_size + rest);
        if (old_size == new_size || is_done(label))
            continue;
        memcpy(shared->candidate, base->bytes, base->size);
        memcpy(shared->candidate + offset, compared->bytes[!side], new_size);
        shared->candidate[offset + new_size] = 0;
        engine_run(shared->candidate, base->size > offset + new_size ? base->size : offset + new_size + 1);
    }
}

void solve_compared(uint32_t label)
{
    shared->compared_label = label;
    shared->compared = (struct compared){0};
    engine_run(shared->base->bytes, shared->base->size);
    shared->compared_label = NO_LABEL;
    struct compared compared = shared->compared;
    for (int side = 0; side < 2; side++) {
        if (compared.sizes[side] < COMPARED_MOST_BYTES)
            compared.bytes[side][compared.sizes[side]] = 0;
        replace_compared(label, &compared, side);
    }
}

/* The distance may be that to the end of the input, or to a length that the program asks for. */
static void solve_length(uint32_t label, uint64_t distance)
{
    enum { MOST_ADDED_BYTES = 1 << 20 };
    const struct input *base = shared->base;
    shared->changed_at = base->size;
    if (distance <= base->size)
        engine_run(base->bytes, base->size - distance);
    if (is_done(label) || distance > MOST_ADDED_BYTES || base->size + distance > sizeof shared->candidate)
        return;
    memcpy(shared->candidate, base->bytes, base->size);
    shared->candidate[base->size] = 0;
    engine_run(shared->candidate, base->size + 1);
    if (goals_distance(label) != distance - 1 || is_done(label))
        return;
    memset(shared->candidate + base->size, 0, distance);
    engine_run(shared->candidate, base->size + distance);
}

void solve(uint32_t label, uint64_t distance, uint64_t end_ns)
{
    const struct goal *goal = &shared->goals[label];
    goals_watch(label);
    if (shared->labels[label].flags & __FINECOV_COMPARES_BYTES)
        solve_compared(label);
    uint32_t count = goal->moving_count < MOST_MOVING_BYTES ? goal->moving_count : MOST_MOVING_BYTES;
    /* The lowest byte of a number is its first or its last. */
    for (uint32_t i = 0; i < count && i < MOST_TRIED_BYTES && !is_done(label) && shared->now_ns < end_ns;
         i++) {
        uint32_t offset = goal->moving_bytes[i % 2 ? count - 1 - i / 2 : i / 2];
        if (offset < shared->base->size)
            solve_at(label, offset, distance);
    }
    if (!is_done(label))
        solve_length(label, distance);
    goals_unwatch_all();
}
