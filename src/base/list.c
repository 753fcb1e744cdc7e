#include "base/list.h"

#include <stdlib.h>
#include <string.h>

void *list_reserve(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (items && count + 1 < *capacity)
        return items;
    *capacity = count < 2 ? 4 : count * 2;
    void *larger = arena_allocate(arena, *capacity, size);
    if (items)
        memcpy(larger, items, count * size);
    return larger;
}

void strings_add(struct arena *arena, string_list *list, const char *string)
{
    LIST_PUSH(arena, *list, string);
}

void strings_add_all(struct arena *arena, string_list *list, string_list more)
{
    LIST_EACH (string, more)
        strings_add(arena, list, *string);
}

bool strings_contain(string_list list, const char *string)
{
    LIST_EACH (item, list)
        if (strcmp(*item, string) == 0)
            return true;
    return false;
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strings_sort(string_list *list)
{
    if (list->count > 1)
        qsort((void *)list->items, list->count, sizeof *list->items, compare_strings);
}
