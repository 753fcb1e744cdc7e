#include "fuzz/search/inbox.h"

#include "base/file.h"
#include "fuzz/output/status.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool refuse(const struct inbox *inbox, struct error *error)
{
    return FAIL(error, "cannot write %s: %s\ngive -o a folder that is writable and has room", inbox->path,
                strerror(errno));
}

bool inbox_open(struct inbox *inbox, const char *path, struct error *error)
{
    *inbox = (struct inbox){.path = path, .file = fopen(path, "wbe")};
    return inbox->file || refuse(inbox, error);
}

void inbox_close(struct inbox *inbox)
{
    if (inbox->file) {
        fclose(inbox->file);
        unlink(inbox->path);
    }
    inbox->file = NULL;
}

bool inbox_add(struct inbox *inbox, enum search_entry_kind kind, unsigned finder, const struct text *bytes,
               struct error *error)
{
    struct search_entry entry = {(uint32_t)bytes->length, (uint16_t)kind, (uint16_t)finder};
    if (fwrite(&entry, sizeof entry, 1, inbox->file) != 1 ||
        fwrite(bytes->length > 0 ? bytes->bytes : "", 1, bytes->length, inbox->file) != bytes->length ||
        fflush(inbox->file) != 0)
        return refuse(inbox, error);
    inbox->size += sizeof entry + bytes->length;
    return true;
}

bool inbox_add_file(struct inbox *inbox, const char *path, unsigned finder, struct error *error)
{
    if (file_size(path) > SEARCH_MOST_INPUT_BYTES) {
        status_note("%s is kept, but the search does not start from it, since it is larger than %d MiB", path,
                    SEARCH_MOST_INPUT_BYTES >> 20);
        return true;
    }
    struct text bytes = {.arena = arena_new()};
    bool is_added = file_read(path, &bytes, error) && inbox_add(inbox, ENTRY_INPUT, finder, &bytes, error);
    arena_free(bytes.arena);
    return is_added;
}

bool inbox_next_saved(const struct text *saved, size_t *at, struct text *bytes)
{
    struct search_entry entry;
    if (saved->length - *at < sizeof entry)
        return false;
    memcpy(&entry, saved->bytes + *at, sizeof entry);
    *at += sizeof entry;
    if (entry.size > saved->length - *at || entry.size > SEARCH_MOST_INPUT_BYTES)
        return false;
    *bytes = (struct text){.bytes = saved->bytes + *at, .length = entry.size};
    *at += entry.size;
    return true;
}

bool inbox_add_closest(struct inbox *inbox, const char *path, struct error *error)
{
    struct text saved = {.arena = arena_new()}, bytes;
    bool is_added = file_read(path, &saved, error);
    for (size_t at = 0; is_added && inbox_next_saved(&saved, &at, &bytes);)
        is_added = inbox_add(inbox, ENTRY_CLOSEST, 0, &bytes, error);
    arena_free(saved.arena);
    return is_added;
}
