#include "base/file.h"

#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_same(const char *path, const char *other)
{
    struct stat one, two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
           one.st_ino == two.st_ino;
}

bool file_is_executable_binary(const char *path)
{
    char magic[4] = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_read = read(descriptor, magic, sizeof magic) == sizeof magic;
    close(descriptor);
    return is_read && memcmp(magic, "\177ELF", sizeof magic) == 0;
}

bool file_is_program(const char *path)
{
    return file_is_executable_binary(path) && access(path, X_OK) == 0 && !strstr(path_name(path), ".so") &&
           !string_ends_with(path, ".o");
}

bool file_is_newer(const char *path, int64_t age_ms)
{
    struct stat status;
    struct timespec now;
    if (stat(path, &status) != 0 || clock_gettime(CLOCK_REALTIME, &now) != 0)
        return false;
    return llabs((now.tv_sec - status.st_mtim.tv_sec) * 1000LL +
                 (now.tv_nsec - status.st_mtim.tv_nsec) / 1000000) < age_ms;
}

size_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

static bool read_all(int descriptor, const char *name, struct text *contents, struct error *error)
{
    char block[1 << 16];
    ssize_t count = -1;
    while (descriptor >= 0 && (count = read(descriptor, block, sizeof block)) > 0)
        text_add_bytes(contents, block, (size_t)count);
    return count == 0 ||
           FAIL(error, "cannot read %s: %s\ncheck the path and its permissions", name, strerror(errno));
}

bool file_read(const char *path, struct text *contents, struct error *error)
{
    text_reserve(contents, file_size(path));
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = read_all(descriptor, path, contents, error);
    if (descriptor >= 0)
        close(descriptor);
    return is_read;
}

const char *file_read_or_empty(struct arena *arena, const char *path)
{
    struct text contents = {.arena = arena};
    struct error ignored;
    return file_read(path, &contents, &ignored) ? text_string(&contents) : "";
}

bool file_has(const char *path, const char *string)
{
    struct text contents = {.arena = arena_new()};
    struct error ignored;
    bool has = file_read(path, &contents, &ignored) &&
               memmem(text_string(&contents), contents.length, string, strlen(string));
    arena_free(contents.arena);
    return has;
}

/* Returns 0 or an errno value. */
static int write_whole(const char *path, int flags, const char *bytes, size_t length)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    if (descriptor < 0)
        return errno;
    int cause = 0;
    while (length > 0 && cause == 0) {
        ssize_t count = write(descriptor, bytes, length);
        if (count < 0) {
            cause = errno;
        } else {
            bytes += count;
            length -= (size_t)count;
        }
    }
    return close(descriptor) != 0 && cause == 0 ? errno : cause;
}

static bool check_written(const char *path, int cause, struct error *error)
{
    return cause == 0 ||
           FAIL(error, "cannot write %s: %s\ncheck that its folder exists, is writable and has room", path,
                strerror(cause));
}

static bool replace(const char *path, int flags, const char *bytes, size_t length, struct error *error)
{
    char resolved[PATH_MAX], draft[PATH_MAX + 32];
    if (file_exists(path) && !file_is_regular(path))
        return check_written(path, write_whole(path, 0, bytes, length), error);
    const char *target = realpath(path, resolved) ? resolved : path;
    snprintf(draft, sizeof draft, "%.*s.finecov-%ld", (int)(path_name(target) - target), target,
             (long)getpid());
    int cause = write_whole(draft, O_TRUNC | flags, bytes, length);
    if (cause == 0 && rename(draft, target) != 0)
        cause = errno;
    if (cause != 0)
        unlink(draft);
    return check_written(path, cause, error);
}

bool file_write(const char *path, const char *bytes, size_t length, struct error *error)
{
    return replace(path, 0, bytes, length, error);
}

bool file_write_durably(const char *path, const char *bytes, size_t length, struct error *error)
{
    return replace(path, O_DSYNC, bytes, length, error);
}

bool file_append(const char *path, const char *string, struct error *error)
{
    return check_written(path, write_whole(path, O_APPEND, string, strlen(string)), error);
}

bool file_copy(const char *from, const char *to, struct error *error)
{
    struct text contents = {.arena = arena_new()};
    bool is_copied =
        file_read(from, &contents, error) && file_write(to, contents.bytes, contents.length, error);
    arena_free(contents.arena);
    return is_copied;
}

bool file_save_input(const char *path, struct error *error)
{
    struct text contents = {.arena = arena_new()};
    bool is_saved = read_all(STDIN_FILENO, "standard input", &contents, error) &&
                    file_write(path, contents.bytes, contents.length, error);
    arena_free(contents.arena);
    return is_saved;
}

int file_lock(const char *path, bool waits)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0 || flock(descriptor, waits ? LOCK_EX : LOCK_EX | LOCK_NB) == 0)
        return descriptor;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

bool file_is_locked(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_free = flock(descriptor, LOCK_SH | LOCK_NB) == 0;
    close(descriptor);
    return !is_free;
}

bool folder_create(const char *path, struct error *error)
{
    char prefix[PATH_MAX];
    int cause = ENOENT;
    for (size_t end = 1; end <= strlen(path) && end < sizeof prefix; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        snprintf(prefix, sizeof prefix, "%.*s", (int)end, path);
        if (mkdir(prefix, 0777) != 0 && !file_is_folder(prefix)) {
            cause = errno;
            break;
        }
    }
    return file_is_folder(path) ||
           FAIL(error, "cannot create the folder %s: %s\nchoose a place where you can write", path,
                strerror(cause));
}

bool folder_list(struct arena *arena, const char *path, string_list *paths, struct error *error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return FAIL(error, "cannot read the folder %s: %s\ncheck the path and its permissions", path,
                    strerror(errno));
    string_list found = {0};
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (entry->d_name[0] != '.')
            strings_add(arena, &found, path_join(arena, path, entry->d_name));
    closedir(folder);
    strings_sort(&found);
    strings_add_all(arena, paths, found);
    return true;
}

string_list folder_find_libraries(struct arena *arena, const char *path)
{
    string_list libraries = {0};
    FTS *walk = fts_open((char *[]){arena_string(arena, path), NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry = walk ? fts_read(walk) : NULL; entry; entry = fts_read(walk))
        if (entry->fts_info == FTS_F &&
            (string_ends_with(entry->fts_name, ".so") || strstr(entry->fts_name, ".so.")) &&
            file_is_executable_binary(entry->fts_path))
            strings_add(arena, &libraries, arena_string(arena, entry->fts_path));
    if (walk)
        fts_close(walk);
    return libraries;
}

const char *folder_temporary(struct arena *arena, struct error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !file_is_folder(parent))
        parent = "/tmp";
    char *path = string_format(arena, "%s/finecov-XXXXXX", path_absolute(arena, parent));
    if (mkdtemp(path))
        return path;
    error_set(error, EXIT_FAILED,
              "cannot create a temporary folder in %s: %s\nset TMPDIR to a writable folder", parent,
              strerror(errno));
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
