/* Zeroed memory that is freed all at once. Running out of memory ends the program. */
#ifndef FINECOV_BASE_ARENA_H
#define FINECOV_BASE_ARENA_H

#include <stddef.h>

struct arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);

void *arena_allocate(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate((arena), (count), sizeof(type)))
#define ARENA_NEW(arena, type) ARENA_ARRAY(arena, type, 1)

/* A copy of the bytes, followed by a null byte. */
char *arena_copy(struct arena *arena, const char *bytes, size_t length);
char *arena_string(struct arena *arena, const char *string);

#endif
