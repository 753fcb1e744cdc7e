/* Runs a program that has its own main. A process that has not yet started the program forks a worker that
 * runs many inputs, as rerun.h describes. For an input that a worker cannot run, it forks a process of its
 * own. */
#include "engine.h"
#include "input_file.h"
#include "rerun.h"
#include "run.h"
#include "run_harness.h"
#include "units.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A busy machine may be slow to run a new process at all. */
enum { EXTRA_NS = 10000000 };

/* Starting a worker costs about as much as this many processes. Once workers have lately run fewer inputs
 * than that, the next so many inputs get a process each. */
enum { WORKER_COST = 4, MOST_CREDIT = 256, FORKED_INPUTS = 256 };

/* Those that have left the child's group, as daemons do, have become our own children. */
static void kill_orphans(void)
{
    for (bool has_killed = true; has_killed && waitpid(-1, NULL, WNOHANG) >= 0;) {
        char list[32] = "";
        int descriptor = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
        pid_t orphan = read(descriptor, list, sizeof list - 1) > 0 ? (pid_t)strtol(list, NULL, 10) : 0;
        close(descriptor);
        has_killed = orphan > 0 && kill(orphan, SIGKILL) == 0 && waitpid(orphan, NULL, 0) == orphan;
    }
}

/* SIGCHLD is blocked. Whatever the child has started ends with it. */
static void await_child(pid_t child, const sigset_t *child_signal)
{
    uint64_t end_ns = clock_ns() + shared->run.limit_ns + EXTRA_NS;
    siginfo_t ended = {0};
    for (uint64_t now_ns = clock_ns(); now_ns < end_ns && ended.si_pid == 0; now_ns = clock_ns()) {
        uint64_t left_ns = end_ns - now_ns;
        sigtimedwait(child_signal, NULL,
                     &(struct timespec){(time_t)(left_ns / 1000000000), (long)(left_ns % 1000000000)});
        waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    if (ended.si_pid == 0)
        run_set_outcome(OUTCOME_SLOW);
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    run_note_status(status, OUTCOME_COMPLETED);
    kill_orphans();
}

static pid_t start_child(const sigset_t *mask)
{
    pid_t child = -1;
    while ((child = fork()) < 0)
        poll(NULL, 0, 1);
    if (child == 0) {
        setpgid(0, 0);
        run_follow_parent();
        sigprocmask(SIG_SETMASK, mask, NULL);
    } else {
        shared->control.processes++;
    }
    return child;
}

/* A credit below zero counts the inputs until the next worker. If the worker has died while the engine was at
 * work, the program ends. */
static int64_t await_worker(pid_t worker, uint64_t executions, int64_t credit)
{
    while (waitpid(worker, NULL, 0) < 0 && errno == EINTR) {
    }
    if (shared->control.is_in_engine)
        _exit(0);
    credit += (int64_t)(shared->control.executions - executions) - WORKER_COST;
    return credit < 0 ? -FORKED_INPUTS : credit < MOST_CREDIT ? credit : MOST_CREDIT;
}

/* After the constructors of all units, and before those of the program, which is linked after us. It returns
 * only in a child. */
__attribute__((constructor(101))) static void serve(void)
{
    if (units_use() != USE_ENGINE || &__finecov_has_harness)
        return;
    input_file_prepare();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t child_signal, mask;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, &mask);
    signal(SIGCHLD, SIG_DFL);
    engine_prepare();
    for (int64_t credit = 0;; credit += credit < 0) {
        engine_next();
        if (credit >= 0 && !is_left_out(SEARCH_RECOVERY)) {
            uint64_t executions = shared->control.executions;
            pid_t worker = start_child(&mask);
            if (worker == 0) {
                rerun_program();
                return;
            }
            credit = await_worker(worker, executions, credit);
            if (shared->run.outcome != OUTCOME_NONE)
                continue;
            engine_now_ns();
        }
        input_file_write();
        pid_t child = start_child(&mask);
        if (child == 0)
            break;
        await_child(child, &child_signal);
    }
    input_file_open();
    run_take_charge(NULL);
}
