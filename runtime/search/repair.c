#include "repair.h"

#include "engine.h"
#include "goals.h"
#include "replace.h"

#include <string.h>

/* One checksum may cover another. */
enum { MOST_ROUNDS = 3, EARNED_TRIES = 32 };

/* A number of one byte stands in too many places, and chance gets it right often enough. */
static bool is_repairable(struct goal *goal)
{
    bool is_so = goal->last.operands[0] != goal->last.operands[1];
    for (int side = 0; side < 2; side++) {
        goal->has_varied[side] |= goal->last.operands[side] != goal->best.operands[side];
        is_so &= goal->has_varied[side] && goal->last.operands[side] > UINT8_MAX;
    }
    return is_so;
}

/* Each check that has failed in the last run loses a try. Returns the last of them that can be repaired. */
static uint32_t pick_check(void)
{
    uint32_t picked = NO_LABEL, count = shared->failed_count;
    for (uint32_t i = count > MOST_FAILED_CHECKS ? count - MOST_FAILED_CHECKS : 0; i < count; i++) {
        uint32_t label = shared->failed_checks[i % MOST_FAILED_CHECKS];
        if (--shared->goals[label].repairs_left == 0)
            goals_drop_check(label);
        else if (is_repairable(&shared->goals[label]))
            picked = label;
    }
    return picked;
}

/* Returns whether the candidate had either side. */
static bool make_equal(const uint64_t sides[2], size_t size)
{
    struct replacements list;
    replace_list(
        (struct visit){sides[0] > sides[1] ? sides[0] - sides[1] : sides[1] - sides[0], {sides[0], sides[1]}},
        &list);
    for (const struct replacement *one = list.items; one < list.items + list.count; one++) {
        size_t at = replace_find(one, shared->changed_at, size);
        if (at != SIZE_MAX) {
            memcpy(shared->candidate + at, one->to, one->size);
            return true;
        }
    }
    return false;
}

void repair_candidate(size_t size)
{
    uint32_t label = pick_check();
    if (label == NO_LABEL || random_below(2))
        return;
    for (int round = 0; round < MOST_ROUNDS && label != NO_LABEL; round++) {
        struct goal *goal = &shared->goals[label];
        if (!make_equal(goal->last.operands, size))
            return;
        engine_run(shared->candidate, size);
        if (goals_distance(label) != 0 && goal->repairs_left <= UINT16_MAX - EARNED_TRIES)
            goal->repairs_left += EARNED_TRIES;
        label = pick_check();
    }
}
