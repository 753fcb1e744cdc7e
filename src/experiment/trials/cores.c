#include "experiment/trials/cores.h"

#include "base/file.h"
#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { PAUSE_MS = 100 };

size_t cores_available(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

const char *cores_model(struct arena *arena)
{
    const char *line = strstr(file_read_or_empty(arena, "/proc/cpuinfo"), "model name");
    const char *colon = line ? strchr(line, ':') : NULL;
    return colon ? string_trim(arena, colon + 1, strcspn(colon + 1, "\n")) : "";
}

/* A socket with an abstract name is a lock that all users share, and that leaves nothing behind. Nothing
 * listens on it. -1 if there is none to be had, with EADDRINUSE if it is taken. */
static int lock_core(size_t core)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "finecov-core-%zu", core);
    int lock = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (lock < 0 || bind(lock, (const struct sockaddr *)&address,
                         (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length)) == 0)
        return lock;
    close(lock);
    return -1;
}

/* Whether it is the first thread of its physical core, or that is not known. */
static bool is_first_thread(size_t core)
{
    struct arena *arena = arena_new();
    const char *siblings = file_read_or_empty(
        arena, string_format(arena, "/sys/devices/system/cpu/cpu%zu/topology/thread_siblings_list", core));
    bool is = !siblings[0] || strtoul(siblings, NULL, 10) == core;
    arena_free(arena);
    return is;
}

/* Two threads of one physical core are used only once each core has a trial. */
static bool try_to_claim(const cpu_set_t *allowed, size_t count, cpu_set_t *chosen)
{
    int locks[CPU_SETSIZE];
    size_t held = 0;
    CPU_ZERO(chosen);
    for (size_t turn = 0; turn < 2 * (size_t)CPU_SETSIZE && held < count; turn++) {
        size_t core = turn % CPU_SETSIZE;
        locks[held] =
            CPU_ISSET(core, allowed) && is_first_thread(core) == (turn == core) ? lock_core(core) : -1;
        if (locks[held] >= 0) {
            CPU_SET(core, chosen);
            held++;
        }
    }
    for (size_t i = 0; i < held && held < count; i++)
        close(locks[i]);
    return held == count;
}

bool cores_claim(size_t count, struct error *error)
{
    cpu_set_t allowed, chosen;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || (size_t)CPU_COUNT(&allowed) < count)
        return FAIL(error, "a trial needs %zu cores, and has %zu\nlower `cores` in the plan", count,
                    cores_available());
    while (!try_to_claim(&allowed, count, &chosen)) {
        if (errno != EADDRINUSE)
            return FAIL(error, "cannot reserve a core: %s\nallow Unix sockets, which serve as the locks",
                        strerror(errno));
        if (interrupt_is_pending())
            return FAIL(error, "interrupted");
        poll(NULL, 0, PAUSE_MS);
    }
    return sched_setaffinity(0, sizeof chosen, &chosen) == 0 ||
           FAIL(error, "cannot keep a trial to its cores: %s\nallow sched_setaffinity", strerror(errno));
}
