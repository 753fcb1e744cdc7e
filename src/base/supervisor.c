#include "base/supervisor.h"

#include "base/file.h"
#include "base/orphans.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_MS = 3000, CANNOT_START = 127 };

/* For when the supervisor is killed too, as by `pkill -9 finecov`. */
static string_list dying_with_us(struct arena *arena, string_list command)
{
    string_list words = {0};
    if (process_find(arena, "setpriv"))
        STRINGS_ADD(arena, &words, "setpriv", "--pdeathsig", "TERM", "--");
    strings_add_all(arena, &words, command);
    return words;
}

static void reap_others(pid_t child)
{
    for (siginfo_t info = {0}; waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
                               info.si_pid != 0 && info.si_pid != child;
         info.si_pid = 0)
        waitpid(info.si_pid, NULL, 0);
}

/* In a supervisor, once its child has started. */
static volatile pid_t paused_group;

static void pause_or_resume(int number, siginfo_t *details, void *context)
{
    (void)context;
    int cause = errno, duration_ms = number == SIGALRM ? 0 : details->si_value.sival_int;
    if (paused_group)
        kill(-paused_group, duration_ms > 0 ? SIGSTOP : SIGCONT);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {duration_ms / 1000, duration_ms % 1000 * 1000L}},
              NULL);
    errno = cause;
}

/* A request to pause would end a new supervisor that has no handler yet. */
static void hold_pauses(int how)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigprocmask(how, &signals, NULL);
}

static void accept_pauses(void)
{
    struct sigaction action = {.sa_sigaction = pause_or_resume, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    hold_pauses(SIG_UNBLOCK);
}

static int keep(struct process process, pid_t parent)
{
    /* Out of the terminal's reach, so that only our parent decides what Ctrl-C stops. */
    setsid();
    struct sigaction action;
    if (sigaction(SIGTERM, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        signal(SIGTERM, SIG_DFL);
    interrupt_catch();
    accept_pauses();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        return CANNOT_START;
    struct orphans orphans;
    orphans_adopt(&orphans);
    process.arguments = dying_with_us(arena_new(), process.arguments);
    process.has_own_group = true;
    pid_t child = 0;
    struct error error, ignored;
    if (!process_start(&process, &child, &error)) {
        file_append(process.errors, error.message, &ignored);
        return CANNOT_START;
    }
    paused_group = child;
    while (!process_ends_within(child, 500) && !interrupt_is_pending())
        reap_others(child);
    paused_group = 0;
    kill(-child, SIGTERM);
    kill(-child, SIGCONT);
    /* Being asked again does not cut this short. */
    for (int64_t end_ms = clock_ms() + GRACE_MS; clock_ms() < end_ms && !process_has_ended(child);) {
        interrupt_forget();
        process_ends_within(child, end_ms - clock_ms());
    }
    kill(-child, SIGKILL);
    int status = process_wait(child);
    orphans_release(&orphans);
    return process_exit_code(status);
}

bool supervisor_start(const struct process *process, pid_t *supervisor, struct error *error)
{
    hold_pauses(SIG_BLOCK);
    pid_t parent = getpid(), forked = fork();
    if (forked == 0)
        _exit(keep(*process, parent));
    hold_pauses(SIG_UNBLOCK);
    *supervisor = forked > 0 ? forked : 0;
    return forked > 0 || FAIL(error, "cannot start %s: %s\ncheck the limits on memory and processes",
                              process->arguments.items[0], strerror(errno));
}

void supervisor_pause(pid_t supervisor, int duration_ms)
{
    sigqueue(supervisor, SIGUSR1, (union sigval){.sival_int = duration_ms});
}

void supervisor_ask_to_stop(pid_t supervisor)
{
    kill(supervisor, SIGTERM);
}

int supervisor_wait(pid_t supervisor)
{
    int status = 0;
    while (waitpid(supervisor, &status, 0) < 0 && errno == EINTR) {
    }
    return process_exit_code(status);
}

int supervisor_await(pid_t supervisor, int64_t timeout_ms)
{
    bool is_late = !process_ends_within(supervisor, timeout_ms) && !interrupt_is_pending();
    supervisor_ask_to_stop(supervisor);
    int exit_code = supervisor_wait(supervisor);
    return is_late ? PROCESS_TIMED_OUT : exit_code;
}
