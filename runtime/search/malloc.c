/* The malloc family of a search build. It is left out under a sanitizer that has an allocator, and it is
 * weak, since a program may have its own. */
#include "heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define REPLACES __attribute__((weak, visibility("default")))

void *__libc_malloc(size_t size) REPLACES;
void *__libc_calloc(size_t count, size_t size) REPLACES;
void *__libc_realloc(void *pointer, size_t size) REPLACES;
void *__libc_memalign(size_t alignment, size_t size) REPLACES;
void __libc_free(void *pointer) REPLACES;

/* Volatile, since the compiler does not expect strdup to come back here. */
static volatile enum { OWNER_UNKNOWN, OWNER_US, OWNER_GLIBC } owner;

static void *allocate(size_t size);

void *malloc(size_t size) REPLACES __attribute__((alias("allocate")));

/* The C library uses glibc's allocator after all if the program wraps that, or hides our names with a version
 * script, or links it statically for the sake of mallopt. Then we must use it too. */
static void find_owner(void)
{
    void *(*volatile linked)(size_t) = malloc;
    owner = linked != allocate ? OWNER_GLIBC : OWNER_US;
    if (owner == OWNER_GLIBC)
        return;
    char *sample = strdup("");
    owner = heap_has((uintptr_t)sample) ? OWNER_US : OWNER_GLIBC;
    free(sample);
}

static bool is_glibcs(void)
{
    if (owner == OWNER_UNKNOWN)
        find_owner();
    return owner == OWNER_GLIBC && __libc_malloc;
}

static void *allocate(size_t size)
{
    return is_glibcs() ? __libc_malloc(size) : __finecov_allocate(size, 1, false);
}

REPLACES void free(void *pointer)
{
    if (pointer && is_glibcs())
        __libc_free(pointer);
    else if (pointer)
        __finecov_free(pointer, __builtin_return_address(0));
}

static size_t product(size_t count, size_t size)
{
    return __builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size;
}

REPLACES void *calloc(size_t count, size_t size)
{
    return is_glibcs() ? __libc_calloc(count, size) : __finecov_allocate(product(count, size), 1, true);
}

REPLACES void *realloc(void *pointer, size_t size)
{
    if (is_glibcs())
        return __libc_realloc(pointer, size);
    if (!pointer)
        return allocate(size);
    if (size > 0)
        return __finecov_reallocate(pointer, size, __builtin_return_address(0));
    __finecov_free(pointer, __builtin_return_address(0));
    return NULL;
}

REPLACES void *reallocarray(void *pointer, size_t count, size_t size)
{
    return realloc(pointer, product(count, size));
}

/* As glibc does, rounds the alignment up to a power of two. */
REPLACES void *memalign(size_t alignment, size_t size)
{
    size_t power = 1;
    while (power < alignment && power <= SIZE_MAX / 2)
        power *= 2;
    return is_glibcs() ? __libc_memalign(power, size) : __finecov_allocate(size, power, false);
}

REPLACES void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

REPLACES int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    void *pointer = memalign(alignment, size);
    *result = pointer ? pointer : *result;
    return pointer ? 0 : ENOMEM;
}

REPLACES void *valloc(size_t size)
{
    return memalign(PAGE_BYTES, size);
}

REPLACES void *pvalloc(size_t size)
{
    return valloc(product(size / PAGE_BYTES + (size % PAGE_BYTES != 0), PAGE_BYTES));
}

/* glibc's own has no second name. It keeps the size of a chunk in the word before, with flags in the low
 * bits. */
REPLACES size_t malloc_usable_size(void *pointer)
{
    enum { FLAGS = 7, IS_MAPPED = 2 };
    if (!pointer || !is_glibcs())
        return __finecov_size_of(pointer);
    size_t chunk = ((const size_t *)pointer)[-1];
    return (chunk & ~(size_t)FLAGS) - (chunk & IS_MAPPED ? 2 : 1) * sizeof chunk;
}
