#include "compare.h"

#include "heap.h"

#include <string.h>

enum { MOST_COUNTED_BYTES = 256, PAGE_BYTES = 4096 };

static struct compared latest;

static int folded(uint8_t byte, int form)
{
    return form & __FINECOV_IGNORES_CASE && byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

/* The program's own call may have stopped at the first difference, so the next page may not be there. */
static size_t readable_size(const uint8_t *bytes, size_t difference, size_t length, int form)
{
    size_t most = difference + PAGE_BYTES - (uintptr_t)(bytes + difference) % PAGE_BYTES;
    most = most < difference + MOST_COUNTED_BYTES ? most : difference + MOST_COUNTED_BYTES;
    most = most < length ? most : length;
    size_t size = difference;
    while (size < most && (bytes[size] || !(form & __FINECOV_STOPS_AT_NULL)))
        size++;
    return size;
}

unsigned long compare_bytes(const volatile void *left, const volatile void *right, unsigned long length,
                            int form)
{
    const uint8_t *sides[2] = {(const uint8_t *)left, (const uint8_t *)right};
    size_t first = 0, sizes[2];
    while (first < length && folded(sides[0][first], form) == folded(sides[1][first], form) &&
           (sides[0][first] || !(form & __FINECOV_STOPS_AT_NULL)))
        first++;
    if (first == length)
        return 1;
    for (int side = 0; side < 2; side++) {
        sizes[side] = readable_size(sides[side], first, length, form);
        size_t skipped = sizes[side] > COMPARED_MOST_BYTES ? first : 0, size = sizes[side] - skipped;
        latest.sizes[side] = (uint8_t)(size < COMPARED_MOST_BYTES ? size : COMPARED_MOST_BYTES);
        latest.is_in_heap[side] = heap_has((uintptr_t)sides[side]);
        memcpy(latest.bytes[side], sides[side] + skipped, latest.sizes[side]);
    }
    unsigned long unequal = 0;
    for (size_t i = first + 1; i < sizes[0] || i < sizes[1]; i++)
        unequal += i >= sizes[0] || i >= sizes[1] || folded(sides[0][i], form) != folded(sides[1][i], form);
    int difference = folded(sides[0][first], form) - folded(sides[1][first], form);
    return unequal * 256 + (unsigned long)(difference < 0 ? -difference : difference > 0 ? difference : 1);
}

const struct compared *compare_latest(void)
{
    return &latest;
}
