#include "coverage/inputs/archive.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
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

/* A member keeps its folders, by which the output of a fuzzer is known, but none that would lead outside. */
static const char *place_of(struct arena *arena, const struct unpacking *unpacking, const char *member)
{
    enum { LONGEST_NAME = 200, LONGEST_PATH = 2000 };
    const char *folder = unpacking->folder, *name = NULL;
    char *rest = arena_string(arena, member);
    for (const char *part = strsep(&rest, "/"); part; part = strsep(&rest, "/")) {
        if (STRING_IS_ONE_OF(part, "", ".", ".."))
            continue;
        if (name && strlen(folder) < LONGEST_PATH &&
            folder_create(path_join(arena, folder, name), &(struct error){0}))
            folder = path_join(arena, folder, name);
        name = part + (strlen(part) > LONGEST_NAME ? strlen(part) - LONGEST_NAME : 0);
    }
    name = name ? name : "input";
    const char *path = path_join(arena, folder, name);
    for (uint64_t number = unpacking->members; file_exists(path); number++)
        path = string_format(arena, "%s/%llu-%s", folder, (unsigned long long)number, name);
    return path;
}

static bool copy_member(struct unpacking *unpacking, FILE *file)
{
    char block[BLOCK_BYTES];
    for (la_ssize_t count; (count = archive_read_data(unpacking->archive, block, sizeof block)) != 0;) {
        if (count < 0)
            return refuse(unpacking, archive_error_string(unpacking->archive));
        unpacking->bytes += (uint64_t)count;
        if (unpacking->bytes > (uint64_t)MOST_GIB << 30)
            return refuse(unpacking, "it holds more than 4 GiB");
        if (fwrite(block, 1, (size_t)count, file) != (size_t)count)
            return refuse(unpacking, strerror(errno));
    }
    return true;
}

static bool unpack_member(struct unpacking *unpacking, struct archive_entry *entry)
{
    /* A name that the locale cannot spell is lost. */
    const char *name = archive_entry_pathname(entry);
    struct arena *arena = arena_new();
    FILE *file = fopen(place_of(arena, unpacking, name ? name : ""), "wbe");
    bool is_done = file ? copy_member(unpacking, file) : refuse(unpacking, strerror(errno));
    arena_free(arena);
    return (!file || fclose(file) == 0 || refuse(unpacking, strerror(errno))) && is_done;
}

static bool unpack_all(struct unpacking *unpacking)
{
    struct archive_entry *entry = NULL;
    size_t others = 0;
    for (int status; (status = archive_read_next_header(unpacking->archive, &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN)
            return refuse(unpacking, archive_error_string(unpacking->archive));
        if (++unpacking->members > MOST_MEMBERS)
            return refuse(unpacking, "it holds more than a million files");
        if (interrupt_is_pending())
            return FAIL(unpacking->error, "interrupted");
        /* A hard link has the bytes of an earlier member. */
        if (archive_entry_hardlink(entry) || archive_entry_filetype(entry) == AE_IFDIR)
            continue;
        if (archive_entry_filetype(entry) != AE_IFREG)
            others++;
        else if (!unpack_member(unpacking, entry))
            return false;
    }
    if (others > 0)
        fprintf(stderr,
                "finecov: warning: links and special files are left out of %s: %zu\n  pack the files that "
                "the links lead to\n",
                unpacking->path, others);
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
