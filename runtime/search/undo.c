#include "undo.h"

#ifdef __x86_64__

#include "heap.h"
#include "limit.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STANDARD_DESCRIPTORS = 3, MOST_DESCRIPTORS = 64, MOST_MAPPINGS = 64, SIGNAL_COUNT = 64 };

struct changes {
    int standard_copies[STANDARD_DESCRIPTORS];
    uint64_t descriptors;                     /* a bit for each that the run has opened, closed or replaced */
    uint64_t signals;                         /* the same for handlers, from signal 1 on */
    uint64_t former_actions[SIGNAL_COUNT][4]; /* in the kernel's layout */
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
                                   SYS_getrlimit,  SYS_sched_getaffinity};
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
    enum { PAGE_BYTES = 4096 };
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

static bool save_action(int number)
{
    if (number < 1 || number > SIGNAL_COUNT || number == SIGSYS || number == LIMIT_SIGNAL)
        return false;
    uint64_t bit = UINT64_C(1) << (number - 1);
    if (!(changes->signals & bit))
        syscall(SYS_rt_sigaction, number, NULL, changes->former_actions[number - 1], sizeof bit);
    changes->signals |= bit;
    return true;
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
    case SYS_rt_sigaction:
        return save_action((int)arguments[0]);
    default:
        return false;
    }
}

bool undo_make_call(struct call *call)
{
    long number = call->number;
    if (number == SYS_mmap)
        return map(call);
    bool opens = number == SYS_open || number == SYS_openat || number == SYS_creat || number == SYS_dup;
    if (!opens && !changes_nothing(number, call->arguments) && !can_undo(number, call->arguments))
        return calls_make_if_harmless(call);
    calls_make(call);
    return !opens || note_descriptor(call->result);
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
        syscall(SYS_rt_sigaction, index + 1, changes->former_actions[index], NULL, sizeof changes->signals);
    }
    for (size_t i = 0; i < changes->mapping_count; i++)
        munmap((void *)changes->mappings[i].start, changes->mappings[i].end - changes->mappings[i].start);
    changes->mapping_count = 0;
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

void undo_calls(void)
{
}

#endif
