#include "coverage/inputs/archive.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

enum { MOST_GIB = 4, MOST_MEMBERS = 1000000, BLOCK_BYTES = 1 << 16 };

struct unpacking {
    struct archive *archive;
    const char *path, *folder;
    uint64_t bytes, members;
    struct error *error;
};

bool archive_is_one(const char *path)
{
    static const char *const endings[] = {".zip",    ".tar",     ".tar.gz", ".tgz",
                                          ".tar.xz", ".tar.bz2", ".tar.zst"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (strlen(path) > strlen(endings[i]) &&
            strcasecmp(path + strlen(path) - strlen(endings[i]), endings[i]) == 0)
            return file_is_regular(path);
    return false;
}

static bool refuse(const struct unpacking *unpacking, const char *reason)
{
    return FAIL(unpacking->error,
                "cannot unpack %s: %s\nunpack it yourself and give -i the folder; an archive inside a folder "
                "is used as it is",
                unpacking->path, reason ? reason : "it is damaged");
}

static bool unpack_member(struct arena *arena, struct unpacking *unpacking, const char *name)
{
    struct text bytes = {.arena = arena};
    char block[BLOCK_BYTES];
    for (la_ssize_t count; (count = archive_read_data(unpacking->archive, block, sizeof block)) != 0;) {
        if (count < 0)
            return refuse(unpacking, archive_error_string(unpacking->archive));
        unpacking->bytes += (uint64_t)count;
        if (unpacking->bytes > (uint64_t)MOST_GIB << 30)
            return refuse(unpacking, "it holds more than 4 GiB");
        text_add_bytes(&bytes, block, (size_t)count);
    }
    enum { LONGEST_NAME = 200 };
    name += strlen(name) > LONGEST_NAME ? strlen(name) - LONGEST_NAME : 0;
    const char *path = path_join(arena, unpacking->folder, name);
    for (uint64_t number = unpacking->members; file_exists(path); number++)
        path = string_format(arena, "%s/%llu-%s", unpacking->folder, (unsigned long long)number, name);
    return file_write(path, text_string(&bytes), bytes.length, unpacking->error);
}

static bool unpack_all(struct unpacking *unpacking)
{
    struct archive_entry *entry = NULL;
    for (int status; (status = archive_read_next_header(unpacking->archive, &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN)
            return refuse(unpacking, archive_error_string(unpacking->archive));
        if (++unpacking->members > MOST_MEMBERS)
            return refuse(unpacking, "it holds more than a million files");
        if (interrupt_is_pending())
            return FAIL(unpacking->error, "interrupted");
        /* A name that the locale cannot spell is lost. */
        const char *name = archive_entry_pathname(entry);
        struct arena *arena = arena_new();
        bool is_done = archive_entry_filetype(entry) != AE_IFREG ||
                       unpack_member(arena, unpacking, name ? path_name(name) : "input");
        arena_free(arena);
        if (!is_done)
            return false;
    }
    return true;
}

bool archive_unpack(const char *path, const char *folder, struct error *error)
{
    struct unpacking unpacking = {archive_read_new(), path, folder, 0, 0, error};
    archive_read_support_filter_all(unpacking.archive);
    archive_read_support_format_zip(unpacking.archive);
    archive_read_support_format_tar(unpacking.archive);
    bool is_done = folder_create(folder, error) &&
                   (archive_read_open_filename(unpacking.archive, path, BLOCK_BYTES) == ARCHIVE_OK
                        ? unpack_all(&unpacking)
                        : refuse(&unpacking, archive_error_string(unpacking.archive)));
    archive_read_free(unpacking.archive);
    return is_done;
}
