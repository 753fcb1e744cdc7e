/* Bytes of an input, read as an unsigned number. */
#ifndef FINECOV_RUNTIME_FIELD_H
#define FINECOV_RUNTIME_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct field {
    size_t lowest; /* the offset of its least significant byte */
    unsigned width;
    bool is_big_endian;
};

static inline bool field_fits(struct field field, size_t size)
{
    return field.is_big_endian ? field.lowest < size && field.lowest + 1 >= field.width
                               : field.lowest < size && size - field.lowest >= field.width;
}

static inline uint64_t field_read(struct field field, const uint8_t *bytes)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < field.width; i++)
        value |= (uint64_t)bytes[field.is_big_endian ? field.lowest - i : field.lowest + i] << 8 * i;
    return value;
}

static inline void field_write(struct field field, uint8_t *bytes, uint64_t value)
{
    for (unsigned i = 0; i < field.width; i++)
        bytes[field.is_big_endian ? field.lowest - i : field.lowest + i] = (uint8_t)(value >> 8 * i);
}

#endif
