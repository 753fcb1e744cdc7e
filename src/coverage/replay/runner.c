#include "coverage/replay/runner.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "coverage/replay/forking.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SERVER_SOCKET = 197, LINGER_DIVISOR = 5 };

/* So that a sanitizer's report counts as a crash, and is quick. The user's own options take the place of
 * these. */
static const char *const sanitizer_variables[] = {"ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS"};
static const char sanitizer_options[] = "halt_on_error=1:abort_on_error=1:detect_leaks=0:symbolize=0";

bool runner_open(struct runner *runner, const struct program *program, const char *folder, int64_t timeout_ms,
                 struct catalogue *catalogue, struct error *error)
{
    *runner = (struct runner){
        .arena = catalogue->arena,
        .program = program,
        .folder = folder,
        .errors = "/dev/null",
        .record = record_open(path_join(catalogue->arena, folder, "record"), catalogue, error),
        .timeout_ms = timeout_ms,
        .socket = -1,
        .end = -1};
    return runner->record != NULL;
}

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* Returns the wait status of our own child. */
static int stop(struct runner *runner)
{
    int status = 0;
    if (runner->started) {
        kill(runner->started, SIGKILL);
        status = process_wait(runner->started);
    }
    close_descriptor(&runner->socket);
    close_descriptor(&runner->end);
    runner->started = 0;
    runner->is_serving = false;
    return status;
}

static int64_t limit_ms(const struct runner *runner)
{
    return runner->timeout_ms + runner->program->conditions.startup_ms;
}

/* If we are killed, a server takes its child with it. This ends any other run that would spin on. */
static void limit_processor_time(const struct runner *runner, bool is_limited)
{
    struct rlimit limit;
    rlim_t seconds = (rlim_t)process_most_seconds(limit_ms(runner));
    if (getrlimit(RLIMIT_CPU, &limit) != 0)
        return;
    limit.rlim_cur = is_limited && seconds < limit.rlim_cur ? seconds : limit.rlim_cur;
    prlimit(runner->started, RLIMIT_CPU, &limit, NULL);
}

static struct process describe(struct arena *arena, const struct runner *runner)
{
    struct process process = {.arguments =
                                  program_with_input(arena, runner->program->command, runner->input_path),
                              .folder = runner->program->conditions.folder,
                              .input = runner->program->takes_file ? "/dev/null" : runner->input_path,
                              .output = "/dev/null",
                              .errors = runner->errors,
                              .has_own_group = true};
    strings_add_all(arena, &process.environment, program_environment(arena, runner->program));
    strings_add(arena, &process.environment,
                string_format(arena, "FINECOV_RECORD=%s/record", runner->folder));
    for (size_t i = 0; i < COUNT_OF(sanitizer_variables); i++)
        if (!getenv(sanitizer_variables[i]))
            strings_add(arena, &process.environment,
                        string_format(arena, "%s=%s", sanitizer_variables[i], sanitizer_options));
    return process;
}

static bool spawn(struct runner *runner, struct error *error)
{
    struct arena *scratch = arena_new();
    struct process process = describe(scratch, runner);
    int pair[2] = {-1, -1};
    if (!runner->cannot_serve && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0) {
        process.passed = pair[1];
        process.passed_as = SERVER_SOCKET;
        strings_add(scratch, &process.environment,
                    string_format(scratch, "FINECOV_SERVER=%ld", (long)getpid()));
    }
    bool has_started = process_start(&process, &runner->started, error);
    arena_free(scratch);
    close_descriptor(&pair[1]);
    runner->socket = pair[0];
    runner->group = runner->started = has_started ? runner->started : 0;
    runner->end = has_started ? process_descriptor(runner->started) : -1;
    runner->before_fork.sites.count = runner->before_fork.labels.count = 0;
    if (has_started)
        limit_processor_time(runner, true);
    return has_started;
}

/* In place, since a server has it open as its standard input. Emptying it first would make ext4 write it out.
 */
static bool write_input(const struct runner *runner, const struct text *bytes, struct error *error)
{
    int descriptor = open(runner->input_path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (descriptor < 0 && unlink(runner->input_path) == 0)
        descriptor = open(runner->input_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    ssize_t count = descriptor < 0 ? -1 : 0;
    for (size_t done = 0; done < bytes->length && count >= 0; done += (size_t)count)
        count = write(descriptor, bytes->bytes + done, bytes->length - done);
    int cause = count >= 0 && ftruncate(descriptor, (off_t)bytes->length) == 0 ? 0 : errno;
    close_descriptor(&descriptor);
    return cause == 0 || FAIL(error, "cannot write %s: %s\nset TMPDIR to a local folder with room",
                              runner->input_path, strerror(cause));
}

static bool order(const struct runner *runner, char letter)
{
    return send(runner->socket, &letter, 1, MSG_NOSIGNAL) == 1;
}

bool runner_start(struct runner *runner, int64_t input, const struct text *bytes, const char *extension,
                  struct error *error)
{
    char path[sizeof runner->input_path];
    snprintf(path, sizeof path, "%s/input%s", runner->folder, extension);
    if (!string_equals(path, runner->input_path)) {
        stop(runner);
        unlink(runner->input_path);
        memcpy(runner->input_path, path, sizeof path);
    }
    if (!write_input(runner, bytes, error))
        return false;
    runner->input = input;
    runner->phase = PHASE_RUNNING;
    runner->outcome = INPUT_EXITED;
    runner->group = 0;
    runner->deadline_ms = clock_ms() + limit_ms(runner);
    if (runner->is_serving && order(runner, 'y'))
        return true;
    stop(runner);
    return spawn(runner, error);
}

int64_t runner_waits_for(const struct runner *runner, struct pollfd events[2])
{
    bool is_running = runner->phase == PHASE_RUNNING;
    events[0] = (struct pollfd){.fd = is_running ? runner->socket : -1, .events = POLLIN};
    events[1] = (struct pollfd){.fd = is_running && !runner->is_serving ? runner->end : -1, .events = POLLIN};
    if (runner->phase == PHASE_IDLE)
        return INT64_MAX;
    /* Without pidfd_open, nothing would wake us. */
    if (!is_running || (!runner->is_serving && runner->end < 0))
        return 1;
    int64_t left_ms = runner->deadline_ms - clock_ms();
    return left_ms > 0 ? left_ms : 1;
}

static bool answer_offer(struct runner *runner, struct error *error)
{
    uint64_t address = 0;
    if (recv(runner->socket, &address, sizeof address, MSG_DONTWAIT) != sizeof address) {
        close_descriptor(&runner->socket);
        return true;
    }
    runner->is_serving = forking_is_safe(runner->started, runner->program->path, address, SERVER_SOCKET);
    if (runner->is_serving) {
        if (!record_take(runner->record, runner->input, &runner->before_fork, error))
            return false;
        limit_processor_time(runner, false);
        runner->group = 0;
        runner->deadline_ms = clock_ms() + limit_ms(runner);
    }
    order(runner, runner->is_serving ? 'y' : 'n');
    if (runner->is_serving)
        order(runner, 'y');
    return true;
}

static void note_end(struct runner *runner, int status)
{
    if (runner->outcome == INPUT_EXITED && WIFSIGNALED(status))
        runner->outcome = INPUT_CRASHED;
    runner->phase = PHASE_LINGERING;
    runner->deadline_ms =
        clock_ms() + (runner->outcome == INPUT_TIMED_OUT ? 0 : runner->timeout_ms / LINGER_DIVISOR);
}

static void hear_server(struct runner *runner)
{
    int number = 0;
    if (recv(runner->socket, &number, sizeof number, MSG_DONTWAIT) != sizeof number) {
        /* The input has killed it. The next one starts another. */
        stop(runner);
        note_end(runner, SIGKILL);
    } else if (runner->group) {
        note_end(runner, number);
    } else if (number > 1) {
        runner->group = number;
    }
}

/* The group may not exist yet. A server that does not answer is given up. */
static void time_out(struct runner *runner)
{
    if (runner->outcome == INPUT_TIMED_OUT || !runner->group) {
        runner->outcome = INPUT_TIMED_OUT;
        stop(runner);
        note_end(runner, 0);
        return;
    }
    runner->outcome = INPUT_TIMED_OUT;
    runner->deadline_ms = clock_ms() + 1000;
    kill(-runner->group, SIGKILL);
    kill(runner->group, SIGKILL);
}

/* Orphans become our children, since pool.c makes us their reaper. */
static bool has_group_ended(const struct runner *runner)
{
    if (!runner->group || kill(-runner->group, 0) != 0)
        return true;
    bool is_late = clock_ms() >= runner->deadline_ms;
    if (is_late)
        kill(-runner->group, SIGKILL);
    while (waitpid(-runner->group, NULL, is_late ? 0 : WNOHANG) > 0) {
    }
    return is_late || kill(-runner->group, 0) != 0;
}

bool runner_advance(struct runner *runner, const struct pollfd events[2], struct error *error)
{
    if (runner->phase == PHASE_RUNNING && events[0].revents && runner->is_serving) {
        hear_server(runner);
    } else if (runner->phase == PHASE_RUNNING && events[0].revents) {
        return answer_offer(runner, error);
    } else if (runner->phase == PHASE_RUNNING && !runner->is_serving && process_has_ended(runner->started)) {
        runner->cannot_serve |= runner->outcome != INPUT_TIMED_OUT;
        note_end(runner, stop(runner));
    } else if (runner->phase == PHASE_RUNNING && clock_ms() >= runner->deadline_ms) {
        time_out(runner);
    }
    if (runner->phase == PHASE_LINGERING && has_group_ended(runner))
        runner->phase = PHASE_DONE;
    return true;
}

bool runner_has_started(const struct runner *runner, pid_t process)
{
    char path[64], variable[sizeof runner->input_path];
    snprintf(path, sizeof path, "/proc/%ld/environ", (long)process);
    snprintf(variable, sizeof variable, "FINECOV_RECORD=%s/record", runner->folder);
    return file_has(path, variable);
}

void runner_close(struct runner *runner)
{
    if (runner->phase != PHASE_IDLE && runner->group)
        kill(-runner->group, SIGKILL);
    stop(runner);
    record_close(runner->record);
}
