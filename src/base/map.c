#include "base/map.h"

#define uthash_malloc(size) arena_allocate(map->arena, 1, size)
#define uthash_free(pointer, size) ((void)0)
#include <uthash.h>

struct map_entry {
    UT_hash_handle hh;
    max_align_t value[];
};

void *map_find(const struct map *map, const void *key, size_t key_size)
{
    struct map_entry *entry = NULL;
    HASH_FIND(hh, map->entries, key, (unsigned)key_size, entry);
    return entry ? entry->value : NULL;
}

void *map_slot(struct map *map, const void *key, size_t key_size, size_t value_size)
{
    void *value = map_find(map, key, key_size);
    if (value)
        return value;
    struct map_entry *entry = arena_allocate(map->arena, 1, sizeof *entry + value_size + key_size);
    char *copy = memcpy((char *)entry->value + value_size, key, key_size);
    HASH_ADD_KEYPTR(hh, map->entries, copy, (unsigned)key_size, entry);
    return entry->value;
}

bool map_add(struct map *map, const char *string)
{
    bool *is_known = map_slot(map, string, strlen(string), sizeof *is_known), is_new = !*is_known;
    *is_known = true;
    return is_new;
}

bool map_has(const struct map *map, const char *string)
{
    return map_find(map, string, strlen(string)) != NULL;
}
