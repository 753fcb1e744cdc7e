/* Runs a program that has its own main: the engine stays in a process that has not yet started it, and forks
 * for each input. */
#include "engine.h"
#include "exchange.h"
#include "run.h"
#include "run_harness.h"
#include "units.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A busy machine may be slow to run a new process at all. */
enum { EXTRA_NS = 10000000 };

/* In place, since emptying it first would make ext4 write it out. */
static bool write_input(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    bool is_written = descriptor >= 0 && exchange_write(descriptor, shared->run.bytes, shared->run.size) &&
                      ftruncate(descriptor, (off_t)shared->run.size) == 0;
    close(descriptor);
    /* The program may have put anything in its place, even a folder with files in it. */
    char aside[EXCHANGE_PATH_BYTES + 32];
    if (!is_written && remove(path) != 0) {
        snprintf(aside, sizeof aside, "%s-%lu", path, (unsigned long)clock_ns());
        rename(path, aside);
    }
    return is_written;
}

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

static void become_child(const char *path, const sigset_t *mask)
{
    setpgid(0, 0);
    run_follow_parent();
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (!shared->control.settings.takes_file) {
        close(STDIN_FILENO);
        open(path, O_RDONLY);
    }
    run_take_charge(NULL);
}

/* After the constructors of all units, and before those of the program, which is linked after us. It returns
 * only in a child. */
__attribute__((constructor(101))) static void serve(void)
{
    if (units_use() != USE_ENGINE || &__finecov_has_harness)
        return;
    char path[EXCHANGE_PATH_BYTES];
    size_t length = strlen(exchange_path(path, "input"));
    snprintf(path + length, sizeof path - length, "%s", shared->control.settings.extension);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t child_signal, mask;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, &mask);
    signal(SIGCHLD, SIG_DFL);
    engine_prepare();
    for (;;) {
        engine_next();
        pid_t child = -1;
        while (!write_input(path) || (child = fork()) < 0)
            poll(NULL, 0, 1);
        if (child == 0)
            break;
        shared->control.processes++;
        await_child(child, &child_signal);
    }
    become_child(path, &mask);
}
