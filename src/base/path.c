#include "base/path.h"

#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    return string_format(arena, "%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_copy(arena, path, (size_t)(slash - path));
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

const char *path_with_extension(struct arena *arena, const char *path, const char *extension)
{
    return string_format(arena, "%.*s%s", (int)(strlen(path) - strlen(path_extension(path))), path,
                         extension);
}

const char *path_absolute(struct arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return arena_string(arena, resolved);
    if (path[0] == '/' || !getcwd(resolved, sizeof resolved))
        return path;
    return path_join(arena, resolved, path);
}

const char *path_below(const char *folder, const char *path)
{
    size_t length = string_equals(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *path_of_sibling(struct arena *arena, const char *name)
{
    /* realpath would fail once an upgrade has replaced the program. */
    char program[PATH_MAX] = "";
    return readlink("/proc/self/exe", program, sizeof program - 1) > 0
               ? path_join(arena, path_folder(arena, program), name)
               : name;
}

const char *path_without_last_slashes(struct arena *arena, const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return arena_copy(arena, path, length);
}

const char *path_as_uri(struct arena *arena, const char *path)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    struct text uri = {.arena = arena};
    text_add(&uri, path[0] == '/' ? "file://" : "");
    for (const char *at = path; *at; at++)
        text_add_format(&uri, strchr(plain, *at) ? "%c" : "%%%02X", (unsigned char)*at);
    return text_string(&uri);
}
