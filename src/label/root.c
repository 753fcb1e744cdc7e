#include "label/root.h"

#include "base/file.h"
#include "base/path.h"

static const char *const top_names[] = {".git", ".hg", "configure", "configure.ac", NULL};
static const char *const build_names[] = {"CMakeLists.txt", "meson.build", "Makefile",
                                          "makefile",       "GNUmakefile", NULL};

static bool holds_any(struct arena *arena, const char *folder, const char *const *names)
{
    for (; *names; names++)
        if (file_exists(path_join(arena, folder, *names)))
            return true;
    return false;
}

const char *root_find(struct arena *arena, const char *source_path)
{
    const char *own = path_folder(arena, path_absolute(arena, source_path)), *built = NULL;
    bool is_run_over = false;
    for (const char *folder = own; folder[0] == '/' && folder[1]; folder = path_folder(arena, folder)) {
        if (holds_any(arena, folder, top_names))
            return folder;
        if (!is_run_over && holds_any(arena, folder, build_names))
            built = folder;
        else
            is_run_over = built != NULL;
    }
    return built ? built : own;
}

const char *root_shared(struct arena *arena, string_list source_paths)
{
    const char *shared = NULL;
    bool has_several = false;
    LIST_EACH (path, source_paths) {
        const char *root = root_find(arena, *path);
        shared = shared ? shared : root;
        has_several |= !string_equals(shared, root);
        while (shared[0] == '/' && !string_equals(shared, root) && !path_below(shared, root))
            shared = path_folder(arena, shared);
    }
    return has_several ? shared : NULL;
}
