#include "access.h"

#include "heap.h"

#define FAR ((UINT64_C(1) << __FINECOV_FAR_SHIFT) - 1)

static bool fits(uintptr_t address, size_t size, uintptr_t start, uintptr_t end)
{
    return address >= start && address <= end && size <= end - address;
}

static bool is_within(const struct block *block, uintptr_t address, size_t size)
{
    return block && fits(address, size, block->start, block->end);
}

static _Noreturn void stop_outside(struct bad_access *access, uintptr_t address, uintptr_t start, size_t size,
                                   bool is_freed)
{
    access->offset = (intptr_t)(address - start);
    access->object_size = size;
    access->label += is_freed             ? __FINECOV_FREED
                     : access->offset < 0 ? __FINECOV_BEFORE_THE_START
                                          : __FINECOV_PAST_THE_END;
    stop_at_access(access);
}

/* A pointer that has walked out of its slot most likely came from the nearest block before it. */
static const struct block *block_behind(uintptr_t origin)
{
    enum { MOST_SLOTS = 4096 };
    uintptr_t slot_bytes = (uintptr_t)1 << (origin >> __FINECOV_CLASS_SHIFT & 63);
    for (int i = 0; i < MOST_SLOTS && heap_has(origin); i++, origin -= slot_bytes)
        if (heap_block(origin))
            return heap_block(origin);
    return NULL;
}

struct room access_check(struct bad_access *access, uintptr_t address, uintptr_t origin, uintptr_t end)
{
    access->is_variable = end != 0;
    if (access->is_variable && !fits(address, access->size, origin, end))
        stop_outside(access, address, origin, end - origin, false);
    if (access->is_variable)
        return (struct room){address - origin, end - address - access->size};
    if (!heap_has(origin))
        return (struct room){FAR, FAR};
    const struct block *block = heap_block(origin);
    if (is_within(block, address, access->size))
        return (struct room){address - block->start, block->end - address - access->size};
    const struct block *hit = heap_block(address);
    /* A program may keep a pointer outside its block, as arrays that do not count from 0 do. */
    access->is_unconfirmed = is_within(hit, address, access->size);
    if (access->is_unconfirmed && !is_within(block, origin, 0))
        return (struct room){FAR, FAR};
    block = block ? block : hit ? hit : block_behind(origin);
    stop_outside(access, address, block ? block->start : origin, block ? block->size : 0,
                 block && block->end == 0 && fits(address, 1, block->start, block->start + block->size));
}
