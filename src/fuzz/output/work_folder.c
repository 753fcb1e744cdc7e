#include "fuzz/output/work_folder.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "compile/unit/settings.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* In the cache, this leads back to the campaign's link. */
static const char way_back[] = ".link";

bool work_folder_is_plain(const char *path)
{
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        if (isascii(*at) && !isalnum(*at) && !strchr("/._+-", *at))
            return false;
    return true;
}

static void remove_abandoned(struct arena *arena, const char *all)
{
    enum { SETTING_UP_MS = 10000 };
    string_list folders = {0};
    folder_list(arena, all, &folders, &(struct error){0});
    LIST_EACH (folder, folders)
        if (!file_is_same(path_join(arena, *folder, way_back), *folder) &&
            !file_is_newer(*folder, SETTING_UP_MS))
            folder_remove(*folder);
}

/* If this fails, the campaign works where it is. */
static void link_to_cache(struct arena *arena, const char *link)
{
    const char *cache = settings_cache_folder(arena);
    if (!cache || !work_folder_is_plain(path_absolute(arena, cache)))
        return;
    const char *all = path_join(arena, path_absolute(arena, cache), "work"),
               *folder = string_format(arena, "%s/%016" PRIx64, all, hash_string(link));
    folder_remove(folder);
    remove_abandoned(arena, all);
    if (folder_create(folder, &(struct error){0}) && symlink(link, path_join(arena, folder, way_back)) == 0)
        (void)!symlink(folder, link);
}

/* A campaign that was copied must not share the work of the original. */
static bool is_of_another(struct arena *arena, const char *link)
{
    char target[4096] = "";
    return readlink(path_join(arena, link, way_back), target, sizeof target - 1) > 0 &&
           !string_equals(target, link);
}

const char *work_folder_make(struct arena *arena, const char *output, struct error *error)
{
    const char *work = path_join(arena, output, "work");
    if (!file_exists(work) || is_of_another(arena, work))
        unlink(work);
    if (!file_exists(work) && !work_folder_is_plain(output))
        link_to_cache(arena, work);
    return folder_create(work, error) ? path_absolute(arena, work) : NULL;
}
