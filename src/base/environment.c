#include "base/environment.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

string_list environment_save(struct arena *arena)
{
    string_list saved = {0};
    for (char **variable = environ; variable && *variable; variable++)
        if (strchr(*variable, '='))
            strings_add(arena, &saved, arena_string(arena, *variable));
    return saved;
}

void environment_set(string_list assignments)
{
    struct arena *arena = arena_new();
    LIST_EACH (assignment, assignments) {
        size_t length = strcspn(*assignment, "=");
        setenv(arena_copy(arena, *assignment, length), *assignment + length + 1, 1);
    }
    arena_free(arena);
}

void environment_restore(string_list saved)
{
    clearenv();
    environment_set(saved);
}

bool environment_is_assignment(const char *word)
{
    size_t length = 0;
    while (isalnum((unsigned char)word[length]) || word[length] == '_')
        length++;
    return length > 0 && word[length] == '=';
}

const char *environment_value(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}
