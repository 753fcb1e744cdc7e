#include "fuzz/builds/tree.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "coverage/inputs/corpus.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

struct copying {
    struct arena *arena;
    const char *from, *to;
    struct error *error;
};

static bool check(const struct copying *copying, bool is_done, const char *path)
{
    return is_done || FAIL(copying->error,
                           "cannot copy %s: %s\ncheck its permissions, and that there is room "
                           "for several copies of --source",
                           path, strerror(errno));
}

static bool holds(const struct copying *copying, const char *folder, const char *name)
{
    return file_exists(path_join(copying->arena, folder, name));
}

static bool is_build_folder(const struct copying *copying, const char *path)
{
    return holds(copying, path, "meson-private") ||
           (holds(copying, path, "CMakeCache.txt") && !holds(copying, path, "CMakeLists.txt")) ||
           (holds(copying, path, "config.status") && !holds(copying, path, "configure"));
}

static bool is_left_out(const struct copying *copying, const char *path, const struct stat *status)
{
    static const char *const names[] = {".", "..", ".git", "CMakeFiles", "CMakeCache.txt", NULL};
    /* They have the paths of the user's tree, and would build there. */
    static const char *const made_by_cmake[] = {"Makefile", "build.ninja", "cmake_install.cmake", NULL};
    static const char *const objects[] = {".o", ".lo", NULL};
    if (string_is_among(path_name(path), names))
        return true;
    if (S_ISDIR(status->st_mode))
        return holds(copying, path, CAMPAIGN_MARKER) || holds(copying, path, SERIES_MARKER) ||
               holds(copying, path, EXPERIMENT_MARKER) || holds(copying, path, "fuzzer_stats") ||
               is_build_folder(copying, path);
    return string_is_among(path_extension(path), objects) ||
           (string_is_among(path_name(path), made_by_cmake) &&
            holds(copying, path_folder(copying->arena, path), "CMakeFiles"));
}

/* It may be prebuilt, so it stays. But it is made to look old, so that a rule for it runs. */
static bool is_library(const char *path)
{
    static const char *const extensions[] = {".a", ".la", ".so", NULL};
    return string_is_among(path_extension(path), extensions) || strstr(path_name(path), ".so.");
}

static bool copy_file(const char *from, const char *to, const struct stat *status)
{
    int input = open(from, O_RDONLY | O_CLOEXEC);
    int output =
        input < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (status->st_mode & 0777) | 0600);
    ssize_t count = output < 0 ? -1 : 1;
    while (count > 0)
        count = sendfile(output, input, NULL, 1 << 30);
    bool is_copied =
        count == 0 && futimens(output, (struct timespec[]){status->st_atim, status->st_mtim}) == 0;
    int cause = errno;
    if (input >= 0)
        close(input);
    if (output >= 0)
        close(output);
    errno = cause;
    return is_copied;
}

static bool copy_link(const struct copying *copying, const char *from, const char *to)
{
    char text[PATH_MAX];
    ssize_t length = readlink(from, text, sizeof text - 1);
    if (length < 0)
        return false;
    text[length] = '\0';
    struct arena *arena = copying->arena;
    const char *end =
        path_absolute(arena, text[0] == '/' ? text : path_join(arena, path_folder(arena, from), text));
    const char *below = string_equals(end, copying->from) ? "." : path_below(copying->from, end);
    /* A link to a link keeps its text, since a build may replace the second. */
    bool stays = text[0] != '/' && (!strchr(text, '/') || (below && !strstr(text, "..")));
    return symlink(stays ? text : below ? path_join(arena, copying->to, below) : end, to) == 0;
}

static bool copy_folder(const struct copying *copying, const char *from, const char *to);

static bool copy_entry(const struct copying *copying, const char *from, const char *to)
{
    struct stat status;
    if (interrupt_is_pending())
        return FAIL(copying->error, "interrupted");
    if (lstat(from, &status) != 0 || is_left_out(copying, from, &status))
        return true;
    /* What is there may be a link to something of the user's. */
    unlink(to);
    if (S_ISDIR(status.st_mode))
        return copy_folder(copying, from, to);
    if (S_ISLNK(status.st_mode))
        return check(copying, copy_link(copying, from, to), from);
    if (is_library(from))
        status.st_mtim = (struct timespec){.tv_sec = 1};
    return !S_ISREG(status.st_mode) || check(copying, copy_file(from, to, &status), from);
}

static bool copy_folder(const struct copying *copying, const char *from, const char *to)
{
    DIR *folder = opendir(from);
    if (!folder)
        return check(copying, false, from);
    bool is_copied = check(copying, mkdir(to, 0777) == 0 || errno == EEXIST, from);
    for (const struct dirent *entry = readdir(folder); entry && is_copied; entry = readdir(folder))
        is_copied = copy_entry(copying, path_join(copying->arena, from, entry->d_name),
                               path_join(copying->arena, to, entry->d_name));
    closedir(folder);
    return is_copied;
}

bool tree_copy(const char *from, const char *to, struct error *error)
{
    struct copying copying = {arena_new(), from, to, error};
    bool is_copied =
        folder_create(path_folder(copying.arena, to), error) &&
        (file_is_folder(from) ? copy_folder(&copying, from, to) : copy_entry(&copying, from, to));
    arena_free(copying.arena);
    return is_copied;
}

/* Our own messages may go to a file in the tree. */
static bool is_incidental(const FTSENT *entry)
{
    static const char *const extensions[] = {".log", ".swp", NULL};
    return entry->fts_info == FTS_F &&
           (string_is_among(path_extension(entry->fts_name), extensions) ||
            string_ends_with(entry->fts_name, "~") || file_is_same(entry->fts_path, "/proc/self/fd/1") ||
            file_is_same(entry->fts_path, "/proc/self/fd/2"));
}

uint64_t tree_digest(const char *tree)
{
    struct copying copying = {.arena = arena_new()};
    uint64_t digest = hash_string(tree);
    FTS *walk =
        fts_open((char *[]){arena_string(copying.arena, tree), NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry = walk ? fts_read(walk) : NULL; entry; entry = fts_read(walk)) {
        if ((entry->fts_level == 0 && entry->fts_info == FTS_D) || entry->fts_info == FTS_DP ||
            entry->fts_info == FTS_NS || is_incidental(entry))
            continue;
        const struct stat *status = entry->fts_statp;
        if (is_left_out(&copying, entry->fts_path, status)) {
            fts_set(walk, entry, FTS_SKIP);
            continue;
        }
        /* No tool can set the time of the last change back. */
        uint64_t state = hash_pair(hash_pair((uint64_t)status->st_size, (uint64_t)status->st_ctim.tv_sec),
                                   (uint64_t)status->st_ctim.tv_nsec);
        digest += hash_pair(hash_string(entry->fts_path), entry->fts_info == FTS_D ? 0 : state);
    }
    if (walk)
        fts_close(walk);
    arena_free(copying.arena);
    return digest;
}
