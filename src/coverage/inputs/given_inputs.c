#include "coverage/inputs/given_inputs.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "coverage/inputs/archive.h"
#include "coverage/inputs/corpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Any other archive may well be the seed of a program that reads archives. */
static bool holds_seeds(const char *path)
{
    return archive_is_one(path) &&
           (strcasestr(path_name(path), "corpus") || strcasestr(path_name(path), "seeds"));
}

/* Returns the folder, or NULL. */
static const char *unpack(struct arena *arena, const char *archive, struct given_inputs *given,
                          struct error *error)
{
    given->unpacked = given->unpacked ? given->unpacked : folder_temporary(arena, error);
    if (!given->unpacked)
        return NULL;
    const char *folder = string_format(arena, "%s/%zu", given->unpacked, given->archives.count);
    strings_add(arena, &given->archives, archive);
    return archive_unpack(archive, folder, error) ? folder : NULL;
}

static bool add_named(struct arena *arena, const char *named, struct map *seen, struct given_inputs *given,
                      struct error *error)
{
    const char *source = holds_seeds(named) ? unpack(arena, named, given, error) : named;
    string_list found = {0}, left_out = {0};
    if (!source || !corpus_add_noting(arena, source, &found, &left_out, error))
        return false;
    if (archive_is_one(source))
        fprintf(stderr,
                "finecov: warning: the archive %s is used as one input\n"
                "  to use its members, unpack it, or give it a name with \"corpus\" or \"seeds\"\n",
                named);
    if (left_out.count > 0)
        fprintf(stderr,
                "finecov: warning: hidden files, broken links and pipes are left out of %s: %zu, such as %s\n"
                "  a hidden file is used if -i names it\n",
                named, left_out.count, given_inputs_origin(arena, given, left_out.items[0]));
    const char *absolute = path_absolute(arena, source);
    LIST_EACH (path, found) {
        const char *below = *path + strlen(source);
        if (map_add(seen, *below ? path_join(arena, absolute, below + (*below == '/')) : absolute))
            strings_add(arena, &given->paths, *path);
    }
    return true;
}

bool given_inputs_open(struct arena *arena, string_list named, struct given_inputs *given,
                       struct error *error)
{
    *given = (struct given_inputs){0};
    struct map seen = {.arena = arena};
    LIST_EACH (path, named)
        if (!add_named(arena, *path, &seen, given, error))
            return false;
    return true;
}

const char *given_inputs_origin(struct arena *arena, const struct given_inputs *given, const char *path)
{
    const char *below = given->unpacked && path ? path_below(given->unpacked, path) : NULL;
    return below ? string_format(arena, "%s%s", given->archives.items[strtoul(below, NULL, 10)],
                                 below + strcspn(below, "/"))
                 : path;
}

void given_inputs_close(struct given_inputs *given)
{
    if (given->unpacked)
        folder_remove(given->unpacked);
    given->unpacked = NULL;
}
