#include "compare.h"

#include "heap.h"

#include <string.h>

enum { MOST_COUNTED_BYTES = 256 };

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

static void keep_side(int side, const uint8_t *bytes, size_t size)
{
    latest.sizes[side] = (uint8_t)(size < COMPARED_MOST_BYTES ? size : COMPARED_MOST_BYTES);
    latest.is_in_heap[side] = heap_has((uintptr_t)bytes);
    memcpy(latest.bytes[side], bytes, latest.sizes[side]);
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
        size_t skipped = sizes[side] > COMPARED_MOST_BYTES ? first : 0;
        keep_side(side, sides[side] + skipped, sizes[side] - skipped);
    }
    unsigned long unequal = 0;
    for (size_t i = first + 1; i < sizes[0] || i < sizes[1]; i++)
        unequal += i >= sizes[0] || i >= sizes[1] || folded(sides[0][i], form) != folded(sides[1][i], form);
    int difference = folded(sides[0][first], form) - folded(sides[1][first], form);
    return unequal * 256 + (unsigned long)(difference < 0 ? -difference : difference > 0 ? difference : 1);
}

/* Each byte that the text lacks counts as unequal. */
unsigned long compare_find(const volatile void *text, unsigned long text_length, const volatile void *part,
                           unsigned long part_length, int form)
{
    const uint8_t *within = (const uint8_t *)text, *sought = (const uint8_t *)part;
    if (form & __FINECOV_STOPS_AT_NULL) {
        text_length = strnlen((const char *)within, MOST_COUNTED_BYTES);
        part_length = strlen((const char *)sought);
    }
    size_t best = 0, most_equal = 0;
    for (size_t at = 0; at + part_length <= text_length && at < MOST_COUNTED_BYTES; at++) {
        size_t equal = 0;
        for (size_t i = 0; i < part_length && i < COMPARED_MOST_BYTES; i++)
            equal += folded(within[at + i], form) == folded(sought[i], form);
        best = equal > most_equal ? at : best;
        most_equal = equal > most_equal ? equal : most_equal;
    }
    size_t length = part_length < text_length ? part_length : text_length;
    unsigned long distance = compare_bytes(within + best, sought, length, form & __FINECOV_IGNORES_CASE);
    keep_side(0, within + best, length);
    keep_side(1, sought, part_length);
    return distance + 256 * (part_length - length);
}

const struct compared *compare_latest(void)
{
    return &latest;
}
