#include "place.h"

#include <stdlib.h>
#include <string.h>

/* Copies the next string unless it is empty, and returns what follows it. */
static const char *read_string(const char *at, char *copy, size_t room)
{
    size_t length = 0;
    for (at = strchr(at, '"') + 1; *at != '"'; at++) {
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
        if (length + 1 < room) {
            copy[length++] = *at;
            copy[length] = '\0';
        }
    }
    return at + 1;
}

/* Returns what follows the end of the array that `at` is in. */
static const char *leave_array(const char *at)
{
    for (int depth = 1; depth > 0;) {
        at += strcspn(at, "[]\"");
        depth += (*at == '[') - (*at == ']');
        at = *at == '"' ? read_string(at, NULL, 0) : at + 1;
    }
    return at;
}

/* A site that names no file or function has those of the one before. Returns where its labels start. */
static const char *read_up_to(const struct __finecov_unit *unit, unsigned site, struct place *place)
{
    const char *at = strstr(unit->description, "\"sites\":[") + strlen("\"sites\":[");
    for (unsigned i = 0; i <= site; i++) {
        at = strchr(i > 0 ? leave_array(at) : at, '[') + 1;
        place->line = strtoul(at, NULL, 10);
        at = read_string(at, place->file, sizeof place->file);
        at = read_string(at, place->function, sizeof place->function);
    }
    return read_string(at, place->expression, sizeof place->expression);
}

void place_of_site(const struct __finecov_unit *unit, unsigned site, struct place *place)
{
    read_up_to(unit, site, place);
}

const char *place_label_id(const struct __finecov_unit *unit, unsigned site, unsigned label,
                           char id[PLACE_ID_BYTES])
{
    const char *at = read_up_to(unit, site, &(struct place){0});
    for (; !(unit->labels[label].flags & __FINECOV_STARTS_SITE); label--)
        at = leave_array(strchr(at, '[') + 1);
    read_string(at, id, PLACE_ID_BYTES);
    return id;
}
