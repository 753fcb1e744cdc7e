#include "campaign/folder.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "coverage/corpus.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* This file marks the folder as ours, states its format, and is the lock. */
static const char marker_name[] = CAMPAIGN_MARKER, marker_text[] = "format 1\n";

bool campaign_folder_check(struct arena *arena, const char *path, struct error *error)
{
    const char *marker = path_join(arena, path, marker_name);
    if (file_size(marker) > 0)
        return string_equals(file_read_or_empty(arena, marker), marker_text) ||
               FAIL(error, "%s was made by a newer finecov\nupgrade finecov, or give -o another folder",
                    path);
    string_list entries = {0};
    return !file_exists(path) ||
           (file_is_folder(path) && folder_list(arena, path, &entries, error) && entries.count == 0) ||
           FAIL(error, "%s exists, and is not the folder of a campaign\ngive -o a new or empty folder", path);
}

bool campaign_folder_open(struct arena *arena, const char *path, struct campaign_folder *folder,
                          struct error *error)
{
    static const char *const names[FINDING_COUNT] = {"corpus", "crashes", "hangs"};
    const char *marker = path_join(arena, path, marker_name);
    *folder = (struct campaign_folder){.path = path, .work = path_join(arena, path, "work"), .lock = -1};
    /* A path such as new/../old leads somewhere only once its parent exists, so it is checked again. */
    if (!folder_create(path_folder(arena, path), error) || !campaign_folder_check(arena, path, error))
        return false;
    folder->is_new = mkdir(path, 0777) == 0;
    if (!folder_create(path, error))
        return false;
    folder->lock = open(marker, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) != 0)
        return FAIL(error, "another campaign is running in %s\nwait for it, or give -o another folder", path);
    if (file_size(marker) == 0 && !file_append(marker, marker_text, error))
        return false;
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++) {
        folder->findings[finding] = path_join(arena, path, names[finding]);
        if (!folder_create(folder->findings[finding], error))
            return false;
    }
    return folder_create(folder->work, error);
}

void campaign_folder_close(struct campaign_folder *folder)
{
    if (folder->lock >= 0)
        close(folder->lock);
    folder->lock = -1;
}

/* The copy's name is a hash, so only its time says when it was found. A seed counts as found when it is
 * copied. */
static void keep_time(const char *from, const char *to)
{
    struct stat status;
    if (strstr(path_name(from), ",time:") && stat(from, &status) == 0)
        utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
}

bool campaign_folder_keep(const struct campaign_folder *folder, enum finding finding, string_list files,
                          struct error *error)
{
    bool is_kept = true;
    for (size_t i = 0; i < files.count && is_kept; i++) {
        struct text contents = {.arena = arena_new()};
        is_kept = file_read(files.items[i], &contents, error);
        const char *path = string_format(contents.arena, "%s/%016" PRIx64, folder->findings[finding],
                                         hash_bytes(text_string(&contents), contents.length));
        if (is_kept && !file_exists(path)) {
            is_kept = file_write(path, text_string(&contents), contents.length, error);
            keep_time(files.items[i], path);
        }
        arena_free(contents.arena);
    }
    return is_kept;
}
