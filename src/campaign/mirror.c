#include "campaign/mirror.h"

#include "base/file.h"
#include "base/path.h"
#include "coverage/corpus.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ENTRIES = 2000, MOST_BYTES = 32 << 20, MOST_FILE_BYTES = 1 << 20, MOST_IN_SUBFOLDER = 200 };

struct mirroring {
    struct arena *arena;
    const char *top;
    string_list folders; /* that are made, and filled in this order */
    size_t entries, bytes;
};

/* Hidden ones too, and no more than one past `most`. */
static string_list list_entries(struct arena *arena, const char *path, size_t most)
{
    string_list paths = {0};
    DIR *folder = opendir(path);
    for (const struct dirent *entry = folder ? readdir(folder) : NULL; entry && paths.count <= most;
         entry = readdir(folder))
        if (!string_equals(entry->d_name, ".") && !string_equals(entry->d_name, ".."))
            strings_add(arena, &paths, path_join(arena, path, entry->d_name));
    if (folder)
        closedir(folder);
    return paths;
}

static const char *image_of(const struct mirroring *mirroring, const char *path)
{
    return string_format(mirroring->arena, "%s%s", mirroring->top, path);
}

static bool make_folder(struct mirroring *mirroring, const char *path)
{
    size_t count = list_entries(mirroring->arena, path, MOST_IN_SUBFOLDER).count;
    if (count > MOST_IN_SUBFOLDER || mirroring->entries + count > MOST_ENTRIES || path_name(path)[0] == '.' ||
        path_below(path, mirroring->top) || file_exists(path_join(mirroring->arena, path, CAMPAIGN_MARKER)) ||
        mkdir(image_of(mirroring, path), 0777) != 0)
        return false;
    mirroring->entries += count;
    strings_add(mirroring->arena, &mirroring->folders, path);
    return true;
}

static bool copy_file(struct mirroring *mirroring, const char *path, const struct stat *status)
{
    size_t size = (size_t)status->st_size;
    const char *image = image_of(mirroring, path);
    if (size > MOST_FILE_BYTES || mirroring->bytes + size > MOST_BYTES ||
        !file_copy(path, image, &(struct error){0}))
        return false;
    mirroring->bytes += size;
    chmod(image, status->st_mode & 0777);
    return true;
}

static void fill(struct mirroring *mirroring, const char *folder, bool copies)
{
    string_list paths = list_entries(mirroring->arena, folder, SIZE_MAX - 1);
    LIST_EACH (path, paths) {
        struct stat status;
        bool may_copy = copies && path - paths.items < MOST_ENTRIES && lstat(*path, &status) == 0;
        if (!(may_copy && S_ISDIR(status.st_mode) && make_folder(mirroring, *path)) &&
            !(may_copy && S_ISREG(status.st_mode) && copy_file(mirroring, *path, &status)))
            (void)!symlink(*path, image_of(mirroring, *path));
    }
}

const char *mirror_make(struct arena *arena, const char *home, const char *top, struct error *error)
{
    struct mirroring mirroring = {.arena = arena_new(), .top = top};
    const char *image = arena_string(arena, image_of(&mirroring, home));
    bool is_made = folder_create(image, error);
    strings_add(mirroring.arena, &mirroring.folders, home);
    for (size_t i = 0; i < mirroring.folders.count && is_made; i++)
        fill(&mirroring, mirroring.folders.items[i], true);
    for (const char *folder = home; is_made && !string_equals(folder, "/");) {
        folder = path_folder(mirroring.arena, folder);
        fill(&mirroring, folder, false);
    }
    arena_free(mirroring.arena);
    return is_made ? image : NULL;
}
