/* Growable arrays in an arena. A zeroed list is empty. Pushing may move the items. */
#ifndef FINECOV_BASE_LIST_H
#define FINECOV_BASE_LIST_H

#include "base/arena.h"

#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define LIST(type)       \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Evaluates `list` more than once. The value must not push to the same list. */
#define LIST_PUSH(arena, list, ...)                                                                      \
    do {                                                                                                 \
        (list).items =                                                                                   \
            (__typeof__((list).items))list_reserve((arena), (void *)(list).items, (list).count,          \
                                                   &(list).capacity, sizeof(__typeof__(*(list).items))); \
        (list).items[(list).count] = (__VA_ARGS__);                                                      \
        (list).count++;                                                                                  \
    } while (0)

/* Declares `item` as a pointer to each element in turn. NOLINTBEGIN(bugprone-macro-parentheses): it is a
 * name. */
#define LIST_EACH(item, list) \
    for (__typeof__(*(list).items) *item = (list).items; item && item != (list).items + (list).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes room for one more item, and for a zeroed one after it. */
void *list_reserve(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

/* Once it is not empty, `items` ends with a null pointer, as exec wants. */
typedef LIST(const char *) string_list;

void strings_add(struct arena *arena, string_list *list, const char *string);
void strings_add_all(struct arena *arena, string_list *list, string_list more);
bool strings_contain(string_list list, const char *string);
void strings_sort(string_list *list);

#define STRINGS_ADD(arena, list, ...)                                     \
    strings_add_all((arena), (list),                                      \
                    (string_list){.items = (const char *[]){__VA_ARGS__}, \
                                  .count = COUNT_OF(((const char *[]){__VA_ARGS__}))})

#endif
