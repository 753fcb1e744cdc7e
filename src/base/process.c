#include "base/process.h"

#include "base/file.h"
#include "base/orphans.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t pending_signal, has_had_signal;

static bool is_executable(const char *path)
{
    return file_is_regular(path) && access(path, X_OK) == 0;
}

string_list process_find_all(struct arena *arena, const char *program)
{
    string_list paths = {0};
    if (strchr(program, '/')) {
        if (is_executable(program))
            strings_add(arena, &paths, program);
        return paths;
    }
    const char *variable = getenv("PATH");
    char *rest = arena_string(arena, variable ? variable : "/bin:/usr/bin");
    for (const char *folder = strsep(&rest, ":"); folder; folder = strsep(&rest, ":")) {
        const char *path = path_join(arena, folder[0] ? folder : ".", program);
        if (is_executable(path))
            strings_add(arena, &paths, path);
    }
    return paths;
}

const char *process_find(struct arena *arena, const char *program)
{
    string_list paths = process_find_all(arena, program);
    return paths.count > 0 ? paths.items[0] : NULL;
}

static bool is_changed(const char *variable, string_list changes)
{
    size_t length = strcspn(variable, "=");
    LIST_EACH (change, changes)
        if (strcspn(*change, "=") == length && strncmp(*change, variable, length) == 0)
            return true;
    return false;
}

static char *const *changed_environment(struct arena *arena, string_list changes)
{
    static char *const empty[] = {NULL};
    string_list variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_changed(*variable, changes))
            strings_add(arena, &variables, *variable);
    LIST_EACH (change, changes)
        if (strchr(*change, '='))
            strings_add(arena, &variables, *change);
    return variables.items ? (char *const *)variables.items : empty;
}

bool process_start(const struct process *process, pid_t *child, struct error *error)
{
    const int create = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (process->input)
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, process->input, O_RDONLY, 0);
    if (process->output)
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, process->output, create, 0666);
    if (process->errors && process->output && string_equals(process->errors, process->output))
        posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    else if (process->errors)
        posix_spawn_file_actions_addopen(&files, STDERR_FILENO, process->errors, create, 0666);

    if (process->passed_as)
        posix_spawn_file_actions_adddup2(&files, process->passed, process->passed_as);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (process->has_own_group)
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    struct arena *arena = arena_new();
    const char *program = process->arguments.items[0];
    /* glibc can change the child's folder only from 2.29 on. */
    int here = process->folder ? open(".", O_PATH | O_CLOEXEC) : -1;
    int cause =
        process->folder && chdir(process->folder) != 0
            ? errno
            : posix_spawnp(child, program, &files, &attributes, (char *const *)process->arguments.items,
                           changed_environment(arena, process->environment));
    if (here >= 0) {
        cause = fchdir(here) == 0 ? cause : errno;
        close(here);
    }
    arena_free(arena);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause == 0 ||
           FAIL(error, "cannot run %s: %s\ncheck that it exists and is executable", program, strerror(cause));
}

static void interrupt_child(pid_t child)
{
    enum { GRACE_MS = 5000, STEP_MS = 5 };
    kill(child, pending_signal);
    for (int waited_ms = 0; waited_ms < GRACE_MS && !process_has_ended(child); waited_ms += STEP_MS)
        poll(NULL, 0, STEP_MS);
    kill(child, SIGKILL);
}

int process_wait(pid_t child)
{
    int status = 0;
    do {
        if (pending_signal)
            interrupt_child(child);
    } while (waitpid(child, &status, 0) < 0 && errno == EINTR);
    return status;
}

bool process_has_ended(pid_t child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* Old headers lack the number, which is the same on every processor. */
int process_descriptor(pid_t child)
{
    enum { PIDFD_OPEN = 434 };
    return (int)syscall(PIDFD_OPEN, child, 0);
}

bool process_ends_within(pid_t child, int64_t timeout_ms)
{
    int64_t deadline_ms = clock_ms() + timeout_ms;
    /* Where pidfd_open is missing or forbidden, poll ignores the descriptor and serves as a short sleep. */
    struct pollfd end = {.fd = process_descriptor(child), .events = POLLIN};
    int64_t step_ms = end.fd < 0 ? 1 : 1000;
    for (int64_t left_ms = timeout_ms; left_ms > 0 && !pending_signal && !process_has_ended(child);
         left_ms = deadline_ms - clock_ms())
        poll(&end, 1, (int)(left_ms < step_ms ? left_ms : step_ms));
    if (end.fd >= 0)
        close(end.fd);
    return process_has_ended(child);
}

int64_t process_most_seconds(int64_t timeout_ms)
{
    return (timeout_ms / 1000 + 2) * sysconf(_SC_NPROCESSORS_ONLN);
}

bool process_run(const struct process *process, int *status, struct error *error)
{
    pid_t child = 0;
    if (!process_start(process, &child, error))
        return false;
    *status = process_wait(child);
    return true;
}

bool process_run_within(const struct process *process, int64_t timeout_ms, int *status, struct error *error)
{
    struct orphans orphans;
    orphans_adopt(&orphans);
    struct process in_group = *process;
    in_group.has_own_group = true;
    pid_t child = 0;
    bool has_started = process_start(&in_group, &child, error);
    if (has_started) {
        rlim_t seconds = (rlim_t)process_most_seconds(timeout_ms);
        prlimit(child, RLIMIT_CPU, &(struct rlimit){seconds, seconds}, NULL);
        bool has_ended = process_ends_within(child, timeout_ms);
        kill(-child, SIGKILL);
        int end = process_wait(child);
        *status = has_ended ? end : PROCESS_TIMED_OUT;
    }
    orphans_release(&orphans);
    return has_started && (!interrupt_is_pending() || FAIL(error, "interrupted"));
}

bool process_run_tool(const struct process *process, int64_t timeout_ms, int *status, struct error *error)
{
    return process_run_within(process, timeout_ms, status, error) &&
           (*status != PROCESS_TIMED_OUT ||
            FAIL(error, "%s has not ended after %lld s\nrun it by hand to see what it waits for",
                 process->arguments.items[0], (long long)timeout_ms / 1000));
}

int process_exit_code(int status)
{
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static void note_signal(int signal_number)
{
    pending_signal = signal_number;
    has_had_signal = true;
}

void interrupt_catch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before, action = {.sa_handler = note_signal};
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

bool interrupt_is_pending(void)
{
    return pending_signal != 0;
}

bool interrupt_has_come(void)
{
    return has_had_signal;
}

void interrupt_forget(void)
{
    pending_signal = 0;
}

void interrupt_deliver(void)
{
    int signal_number = pending_signal;
    if (signal_number != 0) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
}

int64_t clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t clock_date_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t clock_cpu_ms(void)
{
    struct tms used;
    times(&used);
    return (int64_t)(used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime) * 1000 /
           sysconf(_SC_CLK_TCK);
}
