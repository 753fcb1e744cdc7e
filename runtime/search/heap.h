/* The allocator of a search build. The bounds of a block follow from any pointer into its slot: unit.h says
 * how. A block has at least 32 bytes of its slot before it, and 64 after it. */
#ifndef FINECOV_RUNTIME_HEAP_H
#define FINECOV_RUNTIME_HEAP_H

#include "interface.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HEAP_START ((uintptr_t)__FINECOV_HEAP_PREFIX << __FINECOV_HEAP_SHIFT)
#define HEAP_BYTES ((uintptr_t)1 << __FINECOV_HEAP_SHIFT)

enum { PAGE_BYTES = 4096 };

/* No block is as small as the slots of the lowest classes, so the runtime has their addresses for itself.
 * What it keeps there is no part of a snapshot. */
enum heap_spare { SPARE_SIGNAL_STACK, SPARE_WORKER, SPARE_CALLS, SPARE_LIMIT, SPARE_UNDO, SPARE_SNAPSHOT };
#define HEAP_SPARE(which) \
    ((void *)(HEAP_START + ((uintptr_t)1 << __FINECOV_CLASS_SHIFT) + ((uintptr_t)(which) << 20)))

/* The start of a slot. */
struct block {
    uintptr_t start, end; /* `end` is 0 once it is freed */
    size_t size;
    struct block *next; /* among the free ones */
};

static inline bool heap_has(uintptr_t address)
{
    return address >> __FINECOV_HEAP_SHIFT == __FINECOV_HEAP_PREFIX;
}

/* Reserves the addresses, once. Ends the program with a message if it cannot. */
void heap_prepare(void);

/* The block in whose slot the address lies, or NULL if that slot is not in use. */
const struct block *heap_block(uintptr_t address);

/* Blocks that were freed until now may be used again. Otherwise that is put off, so that a late use shows. */
void heap_end_run(void);

/* Zeroes the slots of all blocks that are too large to be filled when they are allocated, as they are in a
 * new process. Only putting a snapshot back makes the heap whole again. */
void heap_clear_large(void);

/* Shows every part of the heap that matters, in order. To put those back later, with this file's variables,
 * undoes all that has happened to the heap since. */
void heap_list_used(void (*show)(uintptr_t start, uintptr_t end));

/* For malloc.c, which is linked on its own. `alignment` is a power of two. */
#pragma GCC visibility push(default)
void *__finecov_allocate(size_t size, size_t alignment, bool is_zeroed);
void *__finecov_reallocate(void *pointer, size_t size, const void *caller);
void __finecov_free(void *pointer, const void *caller);
size_t __finecov_size_of(const void *pointer);
#pragma GCC visibility pop

#endif
