#include "fuzz/builds/run_folder.h"

#include "base/file.h"
#include "base/path.h"
#include "coverage/inputs/corpus.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ENTRIES = 2000, MOST_BYTES = 32 << 20, MOST_FILE_BYTES = 1 << 20, MOST_IN_SUBFOLDER = 200 };

struct copying {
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

static const char *image_of(const struct copying *copying, const char *path)
{
    return string_format(copying->arena, "%s%s", copying->top, path);
}

static bool make_folder(struct copying *copying, const char *path)
{
    size_t count = list_entries(copying->arena, path, MOST_IN_SUBFOLDER).count;
    if (count > MOST_IN_SUBFOLDER || copying->entries + count > MOST_ENTRIES || path_name(path)[0] == '.' ||
        path_below(path, copying->top) || file_exists(path_join(copying->arena, path, CAMPAIGN_MARKER)) ||
        mkdir(image_of(copying, path), 0777) != 0)
        return false;
    copying->entries += count;
    strings_add(copying->arena, &copying->folders, path);
    return true;
}

static bool copy_file(struct copying *copying, const char *path, const struct stat *status)
{
    size_t size = (size_t)status->st_size;
    const char *image = image_of(copying, path);
    if (size > MOST_FILE_BYTES || copying->bytes + size > MOST_BYTES ||
        !file_copy(path, image, &(struct error){0}))
        return false;
    copying->bytes += size;
    chmod(image, status->st_mode & 0777);
    return true;
}

static void fill(struct copying *copying, const char *folder, bool copies)
{
    string_list paths = list_entries(copying->arena, folder, SIZE_MAX - 1);
    LIST_EACH (path, paths) {
        struct stat status;
        bool may_copy = copies && path - paths.items < MOST_ENTRIES && lstat(*path, &status) == 0;
        if (!(may_copy && S_ISDIR(status.st_mode) && make_folder(copying, *path)) &&
            !(may_copy && S_ISREG(status.st_mode) && copy_file(copying, *path, &status)))
            (void)!symlink(*path, image_of(copying, *path));
    }
}

const char *run_folder_make(struct arena *arena, const char *home, const char *top, struct error *error)
{
    struct copying copying = {.arena = arena_new(), .top = top};
    const char *image = arena_string(arena, image_of(&copying, home));
    bool is_made = folder_create(image, error);
    strings_add(copying.arena, &copying.folders, home);
    for (size_t i = 0; i < copying.folders.count && is_made; i++)
        fill(&copying, copying.folders.items[i], true);
    for (const char *folder = home; is_made && !string_equals(folder, "/");) {
        folder = path_folder(copying.arena, folder);
        fill(&copying, folder, false);
    }
    arena_free(copying.arena);
    return is_made ? image : NULL;
}
