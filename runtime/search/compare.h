/* The distance of memcmp and its kin, and the strings that they were given. */
#ifndef FINECOV_RUNTIME_COMPARE_H
#define FINECOV_RUNTIME_COMPARE_H

#include <stdbool.h>
#include <stdint.h>

enum { COMPARED_MOST_BYTES = 64 };

/* The start of each side. */
struct compared {
    uint8_t bytes[2][COMPARED_MOST_BYTES];
    uint8_t sizes[2];
    bool is_in_heap[2];
};

/* `compare` of unit.h: 256 for each byte but one that is still unequal, plus the first difference. */
unsigned long compare_bytes(const volatile void *left, const volatile void *right, unsigned long length,
                            int form);

/* `find` of unit.h: the distance at the place where most bytes agree. */
unsigned long compare_find(const volatile void *text, unsigned long text_length, const volatile void *part,
                           unsigned long part_length, int form);

/* What was last compared. */
const struct compared *compare_latest(void);

#endif
