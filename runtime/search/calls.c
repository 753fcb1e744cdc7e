#include "calls.h"

#include "heap.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* From linux/prctl.h, which has them since 5.11. */
enum { SET_SYSCALL_USER_DISPATCH = 59, DISPATCH_ON = 1, ALLOW = 0, BLOCK = 1 };

/* Each call that we make for the program costs a signal. */
enum { MOST_HARMLESS_CALLS = 16 };

struct watch {
    volatile char selector;
    int harmless_count;
    void (*before_call)(void);
};

static struct watch *const watch = HEAP_SPARE(SPARE_CALLS);

void calls_watch(void)
{
    watch->selector = BLOCK;
}

bool calls_stop_watching(void)
{
    bool has_called = watch->selector == ALLOW;
    watch->selector = ALLOW;
    watch->harmless_count = 0;
    return has_called;
}

#ifdef __x86_64__

static bool is_harmless(long number, long first)
{
    switch (number) {
    case SYS_write:
    case SYS_writev:
        return first == STDOUT_FILENO || first == STDERR_FILENO;
    case SYS_madvise:
        return heap_has((uintptr_t)first);
    case SYS_getpid:
    case SYS_gettid:
    case SYS_getrandom:
    case SYS_clock_gettime:
    case SYS_gettimeofday:
    case SYS_sysinfo:
        return true;
    default:
        return false;
    }
}

/* Makes a harmless call here. Any other is made when its instruction runs again. */
static void intercept(int signal_number, siginfo_t *details, void *context)
{
    enum { INSTRUCTION_BYTES = 2 };
    (void)signal_number;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    watch->selector = ALLOW;
    if (!is_harmless(details->si_syscall, registers[REG_RDI]) ||
        ++watch->harmless_count > MOST_HARMLESS_CALLS) {
        watch->before_call();
        registers[REG_RIP] -= INSTRUCTION_BYTES;
        return;
    }
    int cause = errno;
    long result = syscall(details->si_syscall, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX]);
    registers[REG_RAX] = result == -1 ? -errno : result;
    errno = cause;
    watch->selector = BLOCK;
}

/* The call with which a handler returns is always let through. If a run blocks SIGSYS, the kernel ends the
 * worker. */
bool calls_prepare(void (*before_call)(void))
{
    watch->before_call = before_call;
    enum { RESTORER_BYTES = 16 };
    struct sigaction action;
    sigset_t blocked;
    if (sigaction(SIGSYS, NULL, &action) != 0 || action.sa_handler != SIG_DFL ||
        sigprocmask(SIG_BLOCK, NULL, &blocked) != 0 || sigismember(&blocked, SIGSYS))
        return false;
    sigaction(
        SIGSYS,
        &(struct sigaction){.sa_sigaction = intercept, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK},
        NULL);
    sigaction(SIGSYS, NULL, &action);
    return prctl(SET_SYSCALL_USER_DISPATCH, DISPATCH_ON, action.sa_restorer, RESTORER_BYTES,
                 &watch->selector) == 0;
}

#else

bool calls_prepare(void (*before_call)(void))
{
    watch->before_call = before_call;
    return false;
}

#endif
