#include "run.h"

#include "stop.h"

#include <execinfo.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { SIGNAL_STACK_BYTES = 256 << 10, STATUS_OF_CRASH = 128 + SIGABRT };

static const struct {
    int number;
    const char *name;
} crash_signals[] = {{SIGSEGV, "SEGV"}, {SIGBUS, "BUS"},   {SIGFPE, "FPE"},
                     {SIGILL, "ILL"},   {SIGABRT, "ABRT"}, {SIGTRAP, "TRAP"}};

static pid_t process_in_charge;
static void (*leave_run)(void);

static const char *find_name(int number)
{
    for (size_t i = 0; i < sizeof crash_signals / sizeof *crash_signals; i++)
        if (crash_signals[i].number == number)
            return crash_signals[i].name;
    return NULL;
}

bool run_is_crash_signal(int number)
{
    return find_name(number) != NULL;
}

const char *run_signal_name(int number)
{
    return run_is_crash_signal(number) ? find_name(number) : "signal";
}

void run_catch_crashes(void (*handler)(int number, siginfo_t *details, void *context))
{
    heap_prepare();
    sigaltstack(&(stack_t){.ss_sp = HEAP_SPARE(SPARE_SIGNAL_STACK), .ss_size = SIGNAL_STACK_BYTES}, NULL);
    for (size_t i = 0; i < sizeof crash_signals / sizeof *crash_signals; i++) {
        struct sigaction former,
            ours = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
        if (sigaction(crash_signals[i].number, NULL, &former) == 0 && former.sa_handler == SIG_DFL)
            sigaction(crash_signals[i].number, &ours, NULL);
    }
}

static uint64_t instruction_of(const ucontext_t *context)
{
#ifdef __x86_64__
    return (uint64_t)context->uc_mcontext.gregs[REG_RIP];
#else
    return context->uc_mcontext.pc;
#endif
}

/* A jump to a wild address would give each crash a signature of its own. */
static void end_at_signal(int number, siginfo_t *details, void *context)
{
    uint64_t instruction = instruction_of(context);
    if (run_is_in_charge() && !shared->control.is_in_engine)
        run_end_at_crash((number == SIGSEGV && instruction == (uintptr_t)details->si_addr ? 0 : instruction) +
                             (uint64_t)number,
                         (const void *)instruction);
    signal(number, SIG_DFL);
    raise(number);
}

void run_prepare(void)
{
    backtrace(&(void *){NULL}, 1);
}

void run_take_charge(void (*leave)(void))
{
    process_in_charge = getpid();
    leave_run = leave;
    run_catch_crashes(end_at_signal);
}

bool run_is_in_charge(void)
{
    return getpid() == process_in_charge;
}

void run_set_outcome(enum outcome outcome)
{
    if (shared->run.outcome == OUTCOME_NONE)
        shared->run.outcome = outcome;
}

void run_end(enum outcome outcome)
{
    if (process_in_charge == 0)
        stop_for_failure(
            "the program has a fault in memory before it reads any input\n"
            "  run it by hand to see where, and mend that or leave the function out with FINECOV_DENY");
    run_set_outcome(outcome);
    if (leave_run)
        leave_run();
    _exit(STATUS_OF_CRASH);
}

/* The outcome comes first, since walking a damaged stack may crash again. */
static _Noreturn void end_with_callers(enum outcome outcome, const void *place)
{
    enum { MOST_OWN_FRAMES = 7, FRAMES = 4 };
    run_set_outcome(outcome);
    void *frames[MOST_OWN_FRAMES + FRAMES];
    int count = process_in_charge ? backtrace(frames, MOST_OWN_FRAMES + FRAMES) : 0, first = 0;
    while (first < count && frames[first] != place)
        first++;
    for (int i = first; i < count && i < first + FRAMES; i++)
        shared->run.callers = shared->run.callers * UINT64_C(0x100000001b3) + (uintptr_t)frames[i];
    run_end(outcome);
}

void run_end_at_label(uint32_t label, bool is_unconfirmed, const void *place)
{
    if (shared->run.outcome != OUTCOME_NONE)
        run_end(OUTCOME_FAULTED);
    shared->run.label = label;
    shared->run.is_unconfirmed = is_unconfirmed;
    end_with_callers(OUTCOME_FAULTED, place);
}

void run_end_at_crash(uint64_t signature, const void *place)
{
    if (shared->run.outcome != OUTCOME_NONE)
        run_end(OUTCOME_CRASHED);
    shared->run.signature = signature;
    end_with_callers(OUTCOME_CRASHED, place);
}

void run_note_status(int status, enum outcome if_exited)
{
    if (shared->run.outcome == OUTCOME_NONE && WIFSIGNALED(status))
        shared->run.signature = (uint64_t)WTERMSIG(status);
    run_set_outcome(WIFSIGNALED(status) ? OUTCOME_CRASHED : if_exited);
}

void run_follow_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
