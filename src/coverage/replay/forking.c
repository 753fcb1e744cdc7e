#include "coverage/replay/forking.h"

#include "base/file.h"
#include "base/path.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* A library's constructor may run halfway through an input, from dlopen. */
static bool is_in_executable(struct arena *arena, const char *folder, const char *executable,
                             uint64_t address)
{
    char *rest = arena_string(arena, file_read_or_empty(arena, path_join(arena, folder, "maps")));
    for (char *line = strsep(&rest, "\n"); line && *line; line = strsep(&rest, "\n")) {
        uint64_t start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
        const char *name = strchr(line, '/');
        if (start <= address && address < end)
            return name && string_equals(name, executable);
    }
    return false;
}

static bool has_signal(const char *status, const char *field, int number)
{
    const char *mask = strstr(status, field);
    return !mask || ((strtoull(mask + strlen(field), NULL, 16) >> (number - 1)) & 1);
}

/* A fork loses other threads, and the server has to reap its own children. */
static bool is_undisturbed(const char *status)
{
    return strstr(status, "\nThreads:\t1\n") && !has_signal(status, "\nSigIgn:", SIGCHLD) &&
           !has_signal(status, "\nSigCgt:", SIGCHLD);
}

/* Children would share the position in a file that a library has opened. */
static bool has_only_our_files(struct arena *arena, const char *folder, int socket)
{
    string_list paths = {0};
    struct error ignored;
    bool has = folder_list(arena, path_join(arena, folder, "fd"), &paths, &ignored);
    LIST_EACH (path, paths) {
        long number = strtol(path_name(*path), NULL, 10);
        has &= number <= 2 || number == socket ||
               file_is_same(*path, path_join(arena, "/proc/self/fd", path_name(*path)));
    }
    return has;
}

bool forking_is_safe(pid_t process, const char *program, uint64_t address, int socket)
{
    struct arena *arena = arena_new();
    const char *folder = string_format(arena, "/proc/%ld", (long)process);
    const char *executable = path_absolute(arena, path_join(arena, folder, "exe"));
    bool is_safe = file_is_same(executable, program) &&
                   is_in_executable(arena, folder, executable, address) &&
                   is_undisturbed(file_read_or_empty(arena, path_join(arena, folder, "status"))) &&
                   has_only_our_files(arena, folder, socket);
    arena_free(arena);
    return is_safe;
}
