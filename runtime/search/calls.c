#include "calls.h"

#include "heap.h"
#include "run.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* From linux/prctl.h, which has them since 5.11. */
enum { SET_SYSCALL_USER_DISPATCH = 59, DISPATCH_ON = 1, ALLOW = 0, BLOCK = 1 };

struct watch {
    volatile char selector;
    unsigned count;
    calls_handler *handler;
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
    watch->count = 0;
    return has_called;
}

void calls_make(struct call *call)
{
    const long *words = call->arguments;
    int cause = errno;
    long result = syscall(call->number, words[0], words[1], words[2], words[3], words[4], words[5]);
    call->result = result == -1 ? -errno : result;
    errno = cause;
}

/* The signal waits until the handler has returned, and so arrives where the program raised it. */
static bool holds_back_crash(long process, long signal_number)
{
    sigset_t signals;
    sigemptyset(&signals);
    return process == getpid() && run_is_crash_signal((int)signal_number) &&
           sigaddset(&signals, (int)signal_number) == 0 && sigprocmask(SIG_BLOCK, &signals, NULL) == 0;
}

static bool is_harmless(long number, const long *arguments)
{
    switch (number) {
    case SYS_write:
    case SYS_writev:
        return arguments[0] == STDOUT_FILENO || arguments[0] == STDERR_FILENO;
    case SYS_madvise:
        return heap_has((uintptr_t)arguments[0]);
    case SYS_kill:
        return holds_back_crash(arguments[0], arguments[1]);
    case SYS_tgkill:
        return holds_back_crash(arguments[0], arguments[2]);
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

bool calls_make_if_harmless(struct call *call)
{
    if (!is_harmless(call->number, call->arguments))
        return false;
    calls_make(call);
    return true;
}

#ifdef __x86_64__

/* A call that the handler leaves is made when its instruction runs again. */
static void intercept(int signal_number, siginfo_t *details, void *context)
{
    enum { INSTRUCTION_BYTES = 2 };
    (void)signal_number;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    watch->selector = ALLOW;
    struct call call = {details->si_syscall,
                        {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10],
                         registers[REG_R8], registers[REG_R9]},
                        .count = ++watch->count};
    if (!watch->handler(&call)) {
        registers[REG_RIP] -= INSTRUCTION_BYTES;
        return;
    }
    registers[REG_RAX] = call.result;
    watch->selector = BLOCK;
}

/* The call with which a handler returns is always let through. If a run blocks SIGSYS, the kernel ends the
 * worker. */
bool calls_prepare(calls_handler *handler)
{
    watch->handler = handler;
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

bool calls_prepare(calls_handler *handler)
{
    watch->handler = handler;
    return false;
}

#endif
