/* The malloc family of a search build. It is left out under a sanitizer that has an allocator, and it is
 * weak, since a program may have its own. */
#include "heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

#define REPLACES __attribute__((weak, visibility("default")))

enum { PAGE_BYTES = 4096 };

void __libc_free(void *pointer) REPLACES;
void *__libc_realloc(void *pointer, size_t size) REPLACES;

static void *allocate(size_t size)
{
    return __finecov_allocate(size, 1, false);
}

void *malloc(size_t size) REPLACES __attribute__((alias("allocate")));

/* A program may wrap glibc's malloc in one of its own, and leave the others as they are. */
static bool is_from_glibc(const void *pointer)
{
    void *(*volatile linked)(size_t) = malloc;
    return !heap_has((uintptr_t)pointer) && linked != allocate && __libc_free;
}

REPLACES void free(void *pointer)
{
    if (pointer && is_from_glibc(pointer))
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
    return __finecov_allocate(product(count, size), 1, true);
}

REPLACES void *realloc(void *pointer, size_t size)
{
    if (!pointer)
        return allocate(size);
    if (is_from_glibc(pointer))
        return __libc_realloc(pointer, size);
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
    return __finecov_allocate(size, power, false);
}

REPLACES void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

REPLACES int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    void *pointer = __finecov_allocate(size, alignment, false);
    *result = pointer ? pointer : *result;
    return pointer ? 0 : ENOMEM;
}

REPLACES void *valloc(size_t size)
{
    return __finecov_allocate(size, PAGE_BYTES, false);
}

REPLACES void *pvalloc(size_t size)
{
    return valloc(product(size / PAGE_BYTES + (size % PAGE_BYTES != 0), PAGE_BYTES));
}

REPLACES size_t malloc_usable_size(void *pointer)
{
    return __finecov_size_of(pointer);
}
