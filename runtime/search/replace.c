#include "replace.h"

#include "field.h"

#include <string.h>

/* As a signed or an unsigned number. */
static bool fits(uint64_t value, unsigned width)
{
    return width == sizeof value || value >> 8 * width == 0 || ~value >> (8 * width - 1) == 0;
}

/* A number that four bytes hold is found in eight as well. */
static void add_orders(struct replacements *list, uint64_t from, uint64_t to, unsigned width)
{
    if (!fits(from, width) || !fits(to, width) || (width > 4 && fits(from, 4) && fits(to, 4)))
        return;
    for (int order = 0; order < (width > 1 ? 2 : 1); order++) {
        struct replacement *replacement = &list->items[list->count++];
        struct field field = {order ? width - 1 : 0, width, order};
        field_write(field, replacement->from, from);
        field_write(field, replacement->to, to);
        replacement->size = (uint8_t)width;
    }
}

/* Whether the first would have to fall by the distance to meet or pass the second. */
static bool is_above(uint64_t one, uint64_t other, uint64_t distance)
{
    return one != other && distance - (one - other) <= 1;
}

/* The sides of a comparison move towards each other. Any other operand may have to move either way. */
void replace_list(struct visit visit, struct replacements *list)
{
    const uint64_t *operands = visit.operands, distance = visit.distance;
    bool is_higher[2] = {is_above(operands[0], operands[1], distance),
                         is_above(operands[1], operands[0], distance)};
    list->count = 0;
    if (distance >> __FINECOV_FAR_SHIFT && !is_higher[0] && !is_higher[1])
        return;
    for (unsigned width = sizeof distance; width > 0; width /= 2) {
        for (int side = 0; side < 2; side++) {
            if (is_higher[side] || !is_higher[!side])
                add_orders(list, operands[side], operands[side] - distance, width);
            if (!is_higher[side])
                add_orders(list, operands[side], operands[side] + distance, width);
        }
    }
}

size_t replace_find(const struct replacement *replacement, size_t start, size_t size)
{
    const uint8_t *bytes = shared->candidate,
                  *found = start < size
                               ? memmem(bytes + start, size - start, replacement->from, replacement->size)
                               : NULL;
    found = found ? found : memmem(bytes, size, replacement->from, replacement->size);
    return found ? (size_t)(found - bytes) : SIZE_MAX;
}
