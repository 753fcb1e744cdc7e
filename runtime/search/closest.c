#include "closest.h"

#include "compare.h"
#include "units.h"

#include <string.h>

#define FAR (UINT64_C(1) << __FINECOV_FAR_SHIFT)

static struct __finecov_closest *entry_of(const struct __finecov_unit *unit, unsigned label)
{
    return (struct __finecov_closest *)(*(char *const *)unit->record + unit->closest_offset) + label;
}

static void keep_bytes(struct __finecov_closest *entry)
{
    const struct compared *compared = compare_latest();
    for (int side = 0; side < 2; side++) {
        size_t size =
            compared->sizes[side] < __FINECOV_KEPT_BYTES ? compared->sizes[side] : __FINECOV_KEPT_BYTES;
        memcpy(entry->seen.bytes[side], compared->bytes[side], size);
        entry->values[side + 1] = (long)size;
    }
}

static void widen(long range[2], long value, bool is_first)
{
    range[0] = is_first || value < range[0] ? value : range[0];
    range[1] = is_first || value > range[1] ? value : range[1];
}

/* A condition that was not evaluated has no values. */
bool closest_note(const struct __finecov_unit *unit, unsigned label, uint64_t distance, uint64_t left,
                  uint64_t right)
{
    unsigned char *flags = units_flags(unit, label);
    if ((*flags & __FINECOV_IS_SETTLED) || distance == FAR)
        return !(*flags & __FINECOV_IS_SETTLED);
    struct __finecov_closest *entry = entry_of(unit, label);
    bool compares_bytes = unit->labels[label].flags & __FINECOV_COMPARES_BYTES,
         is_first = entry->distance == 0;
    if (!compares_bytes) {
        widen(entry->seen.ranges[0], (long)left, is_first);
        widen(entry->seen.ranges[1], (long)right, is_first);
    }
    if (!is_first && distance >= entry->distance)
        return true;
    *flags |= __FINECOV_IS_CLOSER;
    entry->distance = distance;
    entry->values[0] = (long)left;
    entry->values[1] = (long)right;
    if (compares_bytes)
        keep_bytes(entry);
    return true;
}

void closest_note_access(const struct bad_access *access, struct room room)
{
    const uint64_t rooms[] = {
        [__FINECOV_PAST_THE_END] = room.after, [__FINECOV_BEFORE_THE_START] = room.before};
    unsigned char *flags = units_flags(access->unit, access->label);
    for (unsigned fault = 0; fault < 2 && room.after + 1 < FAR; fault++) {
        struct __finecov_closest *entry = entry_of(access->unit, access->label + fault);
        if ((flags[fault] & __FINECOV_IS_SETTLED) ||
            (entry->distance != 0 && entry->distance <= rooms[fault] + 1))
            continue;
        flags[fault] |= __FINECOV_IS_CLOSER | (rooms[fault] == 0 ? __FINECOV_IS_SETTLED : 0);
        entry->distance = rooms[fault] + 1;
        entry->values[0] = (long)room.before;
        entry->values[1] = (long)access->size;
        entry->values[2] = (long)(room.before + access->size + room.after);
    }
}
