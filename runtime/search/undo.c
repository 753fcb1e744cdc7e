#include "undo.h"

#ifdef __x86_64__

#include "heap.h"
#include "limit.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    STANDARD_DESCRIPTORS = 3,
    MOST_DESCRIPTORS = 64,
    MOST_MAPPINGS = 64,
    MOST_NEW_FILES = 8,
    SIGNAL_COUNT = 64
};

/* As the kernel takes it. */
struct action {
    uint64_t handler, flags, restorer, mask;
};

struct changes {
    int standard_copies[STANDARD_DESCRIPTORS];
    uint64_t descriptors; /* a bit for each that the run has opened, closed or replaced */
    uint64_t signals;     /* the same for handlers, from signal 1 on */
    struct action former_actions[SIGNAL_COUNT];
    size_t new_file_count;
    char new_files[MOST_NEW_FILES][PATH_MAX];
    size_t mapping_count;
    struct {
        uintptr_t start, end;
    } mappings[MOST_MAPPINGS];
};

static struct changes *const changes = HEAP_SPARE(SPARE_UNDO);

bool undo_prepare(void)
{
    bool has_copies = true;
    for (int i = 0; i < STANDARD_DESCRIPTORS; i++) {
        changes->standard_copies[i] = fcntl(i, F_DUPFD_CLOEXEC, MOST_DESCRIPTORS);
        has_copies &= changes->standard_copies[i] >= 0;
    }
    return has_copies;
}

static bool changes_nothing(long number, const long *arguments)
{
    static const short always[] = {SYS_read,       SYS_readv,
                                   SYS_pread64,    SYS_write,
                                   SYS_writev,     SYS_pwrite64,
                                   SYS_lseek,      SYS_fstat,
                                   SYS_stat,       SYS_lstat,
                                   SYS_newfstatat, SYS_statx,
                                   SYS_access,     SYS_faccessat,
                                   SYS_readlink,   SYS_readlinkat,
                                   SYS_getcwd,     SYS_getdents64,
                                   SYS_fadvise64,  SYS_ftruncate,
                                   SYS_fsync,      SYS_unlink,
                                   SYS_unlinkat,   SYS_rename,
                                   SYS_getuid,     SYS_geteuid,
                                   SYS_getgid,     SYS_getegid,
                                   SYS_uname,      SYS_time,
                                   SYS_times,      SYS_getrusage,
                                   SYS_getrlimit,  SYS_sched_getaffinity,
                                   SYS_chmod,      SYS_fchmod,
                                   SYS_utimensat,  SYS_statfs,
                                   SYS_fstatfs,    SYS_fdatasync,
                                   SYS_renameat};
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        if (number == always[i])
            return true;
    int second = (int)arguments[1];
    return (number == SYS_ioctl && (second == TCGETS || second == TIOCGWINSZ)) ||
           (number == SYS_fcntl && (second == F_GETFL || second == F_GETFD)) ||
           (number == SYS_futex && second == FUTEX_WAKE_PRIVATE) || (number == SYS_kill && second == 0) ||
           (number == SYS_prlimit64 && arguments[2] == 0) ||
           (number == SYS_rt_sigprocmask && arguments[1] == 0);
}

static bool note_descriptor(long descriptor)
{
    if (descriptor >= 0 && descriptor < MOST_DESCRIPTORS)
        changes->descriptors |= UINT64_C(1) << descriptor;
    return descriptor < MOST_DESCRIPTORS;
}

/* Any other belongs to code that ran before the program started. */
static bool may_replace(int descriptor)
{
    return (descriptor < STANDARD_DESCRIPTORS ||
            (descriptor < MOST_DESCRIPTORS && changes->descriptors >> descriptor & 1)) &&
           note_descriptor(descriptor);
}

static bool is_in_own_mapping(const long *arguments)
{
    uintptr_t start = (uintptr_t)arguments[0], length = (uintptr_t)arguments[1];
    for (size_t i = 0; i < changes->mapping_count; i++)
        if (start >= changes->mappings[i].start && start < changes->mappings[i].end &&
            length <= changes->mappings[i].end - start)
            return true;
    return false;
}

static bool map(struct call *call)
{
    if (changes->mapping_count == MOST_MAPPINGS ||
        (call->arguments[3] & MAP_FIXED && !is_in_own_mapping(call->arguments)))
        return false;
    calls_make(call);
    if (call->result >= 0) {
        changes->mappings[changes->mapping_count].start = (uintptr_t)call->result;
        changes->mappings[changes->mapping_count++].end =
            (uintptr_t)(call->result + call->arguments[1] + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    }
    return true;
}

/* The limit on time has to reach a run that is within a handler, or has jumped out of one. */
static bool set_action(struct call *call)
{
    int number = (int)call->arguments[0];
    if (number < 1 || number > SIGNAL_COUNT || number == SIGSYS || number == LIMIT_SIGNAL)
        return false;
    uint64_t bit = UINT64_C(1) << (number - 1);
    if (!(changes->signals & bit))
        syscall(SYS_rt_sigaction, number, NULL, &changes->former_actions[number - 1], sizeof bit);
    changes->signals |= bit;
    struct action action;
    if (call->arguments[1]) {
        action = *(const struct action *)call->arguments[1];
        action.mask &= ~(UINT64_C(1) << (LIMIT_SIGNAL - 1));
        call->arguments[1] = (long)&action;
    }
    calls_make(call);
    call->arguments[1] = 0;
    return true;
}

static bool open_file(struct call *call, long folder, const char *path, long flags)
{
    int cause = errno;
    bool creates = flags & O_CREAT && faccessat((int)folder, path, F_OK, 0) != 0 && errno == ENOENT;
    errno = cause;
    if (creates && ((int)folder != AT_FDCWD || changes->new_file_count == MOST_NEW_FILES))
        return false;
    calls_make(call);
    if (creates && call->result >= 0)
        memcpy(changes->new_files[changes->new_file_count++], path, strlen(path) + 1);
    return note_descriptor(call->result);
}

static bool can_undo(long number, const long *arguments)
{
    switch (number) {
    case SYS_close:
        return may_replace((int)arguments[0]);
    case SYS_dup2:
    case SYS_dup3:
        return may_replace((int)arguments[1]);
    case SYS_fcntl:
        return (int)arguments[1] == F_SETFD && may_replace((int)arguments[0]);
    case SYS_munmap:
    case SYS_mprotect:
    case SYS_madvise:
        return is_in_own_mapping(arguments);
    default:
        return false;
    }
}

bool undo_make_call(struct call *call)
{
    const long *arguments = call->arguments;
    switch (call->number) {
    case SYS_mmap:
        return map(call);
    case SYS_rt_sigaction:
        return set_action(call);
    case SYS_open:
        return open_file(call, AT_FDCWD, (const char *)arguments[0], arguments[1]);
    case SYS_creat:
        return open_file(call, AT_FDCWD, (const char *)arguments[0], O_CREAT);
    case SYS_openat:
        return open_file(call, arguments[0], (const char *)arguments[1], arguments[2]);
    case SYS_dup:
        calls_make(call);
        return note_descriptor(call->result);
    default:
        if (!changes_nothing(call->number, arguments) && !can_undo(call->number, arguments))
            return calls_make_if_harmless(call);
        calls_make(call);
        return true;
    }
}

bool undo_has_left_file(void)
{
    for (size_t i = 0; i < changes->new_file_count; i++)
        if (access(changes->new_files[i], F_OK) == 0)
            return true;
    return false;
}

void undo_new_files(void)
{
    for (size_t i = 0; i < changes->new_file_count; i++)
        unlink(changes->new_files[i]);
}

void undo_calls(void)
{
    for (; changes->descriptors; changes->descriptors &= changes->descriptors - 1) {
        int descriptor = __builtin_ctzl(changes->descriptors);
        if (descriptor < STANDARD_DESCRIPTORS)
            dup2(changes->standard_copies[descriptor], descriptor);
        else
            close(descriptor);
    }
    for (; changes->signals; changes->signals &= changes->signals - 1) {
        int index = __builtin_ctzl(changes->signals);
        syscall(SYS_rt_sigaction, index + 1, &changes->former_actions[index], NULL, sizeof changes->signals);
    }
    for (size_t i = 0; i < changes->mapping_count; i++)
        munmap((void *)changes->mappings[i].start, changes->mappings[i].end - changes->mappings[i].start);
    changes->mapping_count = changes->new_file_count = 0;
}

#else

bool undo_prepare(void)
{
    return false;
}

bool undo_make_call(struct call *call)
{
    (void)call;
    return false;
}

bool undo_has_left_file(void)
{
    return false;
}

void undo_new_files(void)
{
}

void undo_calls(void)
{
}

#endif
