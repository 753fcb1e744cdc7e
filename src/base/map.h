/* A hash table from byte strings to fixed-size values, in an arena. */
#ifndef FINECOV_BASE_MAP_H
#define FINECOV_BASE_MAP_H

#include "base/arena.h"

#include <stdbool.h>

/* Empty when only `arena` is set. */
struct map {
    struct arena *arena;
    struct map_entry *entries;
};

/* The key's value, or NULL. */
void *map_find(const struct map *map, const void *key, size_t key_size);

/* The key's value, added as zeroes if the key is new. The key is copied, and values never move. */
void *map_slot(struct map *map, const void *key, size_t key_size, size_t value_size);

/* For a set of strings: adds one, and returns whether it is new. */
bool map_add(struct map *map, const char *string);
bool map_has(const struct map *map, const char *string);

#endif
