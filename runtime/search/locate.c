#include "locate.h"

#include "engine.h"
#include "goals.h"
#include "replace.h"
#include "solve.h"

#include <string.h>

enum { MOST_REPLACED = 8, MOST_FIELDS_BACK = 8 };

/* Bisects for the longest end of the base that can be overwritten. */
static uint32_t find_end(uint32_t label, uint64_t distance)
{
    const struct input *base = shared->base;
    uint32_t low = 0, high = base->size;
    while (low < high && goals_is_open(label)) {
        uint32_t middle = low + (high - low) / 2;
        memcpy(shared->candidate, base->bytes, middle);
        memset(shared->candidate + middle, base->bytes[middle] ^ 0x35, base->size - middle);
        shared->changed_at = middle;
        engine_run(shared->candidate, base->size);
        if (goals_distance(label) == distance)
            high = middle;
        else
            low = middle + 1;
    }
    return high;
}

/* Returns whether the base has the operand shortly before `end`. */
static bool replace_before(const struct replacement *replacement, size_t end)
{
    const struct input *base = shared->base;
    for (size_t back = 1; back <= end && back <= (size_t)MOST_FIELDS_BACK * replacement->size; back++) {
        size_t at = end - back;
        if (at + replacement->size > base->size ||
            memcmp(base->bytes + at, replacement->from, replacement->size) != 0)
            continue;
        memcpy(shared->candidate, base->bytes, base->size);
        memcpy(shared->candidate + at, replacement->to, replacement->size);
        shared->changed_at = (uint32_t)at;
        engine_run(shared->candidate, base->size);
        return true;
    }
    return false;
}

void locate(uint32_t label)
{
    struct goal *goal = &shared->goals[label];
    struct visit held = goal->best;
    goal->is_located = true;
    goals_watch(label);
    goal->located_end = find_end(label, held.distance);
    struct replacements list = {0};
    if (!(shared->labels[label].flags & __FINECOV_COMPARES_BYTES))
        replace_list(held, &list);
    else if (goal->located_end > 0 && goals_is_open(label))
        solve_compared(label);
    for (unsigned i = 0, count = 0; i < list.count && count < MOST_REPLACED && goals_is_open(label); i++)
        count += replace_before(&list.items[i], goal->located_end);
    goals_unwatch_all();
}
