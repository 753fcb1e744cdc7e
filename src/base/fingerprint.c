#include "base/fingerprint.h"

#include "base/file.h"
#include "base/hash.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_HASHED_BYTES = 16 << 20, DIGITS = 16 };

uint64_t fingerprint_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    if (status.st_size > MOST_HASHED_BYTES)
        return hash_pair(hash_pair((uint64_t)status.st_size, (uint64_t)status.st_mtim.tv_sec),
                         (uint64_t)status.st_mtim.tv_nsec);
    struct text bytes = {.arena = arena_new()};
    file_read(path, &bytes, &(struct error){0});
    uint64_t value = hash_bytes(text_string(&bytes), bytes.length);
    arena_free(bytes.arena);
    return value;
}

void fingerprint_add(struct text *lines, struct fingerprint fingerprint)
{
    text_add_format(lines, "%016" PRIx64 " %s\n", fingerprint.value, fingerprint.path);
}

fingerprint_list fingerprints_parse(struct arena *arena, const char *lines)
{
    fingerprint_list list = {0};
    char *rest = arena_string(arena, lines);
    for (char *line = strsep(&rest, "\n"); line && rest; line = strsep(&rest, "\n")) {
        char *end = NULL;
        uint64_t value = strtoull(line, &end, 16);
        LIST_PUSH(arena, list,
                  end == line + DIGITS && *end == ' ' ? (struct fingerprint){end + 1, value}
                                                      : (struct fingerprint){"", 1});
    }
    return list;
}

bool fingerprints_hold(fingerprint_list list)
{
    LIST_EACH (each, list)
        if (fingerprint_of(each->path) != each->value)
            return false;
    return true;
}

const char *fingerprints_seal(struct arena *arena, const char *lines)
{
    return string_format(arena, "%016" PRIx64 "\n%s", hash_string(lines), lines);
}

const char *fingerprints_unseal(const char *sealed)
{
    char *end = NULL;
    uint64_t hash = strtoull(sealed, &end, 16);
    return *end == '\n' && hash == hash_string(end + 1) ? end + 1 : NULL;
}
