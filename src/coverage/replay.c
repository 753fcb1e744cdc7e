#include "coverage/replay.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "coverage/record.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* So that a sanitizer's report counts as a crash, and is quick. The user's own options take the place of
 * these. */
static const char *const sanitizer_variables[] = {"ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS"};
static const char sanitizer_options[] = "halt_on_error=1:abort_on_error=1:detect_leaks=0:symbolize=0";

static struct process describe_process(struct arena *arena, const struct replay *replay, const char *input,
                                       const char *record_folder)
{
    struct process process = {.input = input, .output = "/dev/null", .has_own_group = true};
    LIST_EACH (word, replay->command) {
        const char *mark = word == replay->command.items ? NULL : strstr(*word, "@@");
        strings_add(arena, &process.arguments,
                    mark ? string_format(arena, "%.*s%s%s", (int)(mark - *word), *word, input, mark + 2)
                         : *word);
        if (mark)
            process.input = "/dev/null";
    }
    strings_add(arena, &process.environment, string_format(arena, "FINECOV_RECORD=%s", record_folder));
    for (size_t i = 0; i < COUNT_OF(sanitizer_variables); i++)
        if (!getenv(sanitizer_variables[i]))
            strings_add(arena, &process.environment,
                        string_format(arena, "%s=%s", sanitizer_variables[i], sanitizer_options));
    return process;
}

static bool run_once(const struct process *process, int64_t timeout_ms, enum input_outcome *outcome,
                     struct error *error)
{
    pid_t child = 0;
    if (!process_start(process, &child, error))
        return false;
    bool has_ended = process_ends_within(child, timeout_ms);
    /* Also what it left running, which would be credited to the next input. */
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    int status = process_wait(child);
    *outcome = !has_ended ? INPUT_TIMED_OUT : WIFSIGNALED(status) ? INPUT_CRASHED : INPUT_EXITED;
    return !interrupt_is_pending() || FAIL(error, "interrupted");
}

static void show_progress(size_t done, size_t total)
{
    if (!isatty(STDERR_FILENO))
        return;
    if (done == total)
        fputs("\r\033[K", stderr);
    else if (done % 32 == 0)
        fprintf(stderr, "\rmeasuring: %zu of %zu inputs", done, total);
}

/* The program gets a copy. It keeps the extension, from which some programs take the format. */
static bool run_input(const struct replay *replay, const char *folder, const char *errors,
                      struct input_row *input, struct error *error)
{
    enum { LONGEST_EXTENSION = 8 };
    struct arena *scratch = arena_new();
    const char *extension = path_extension(input->path);
    const char *copy =
        string_format(scratch, "%s/input%s", folder, strlen(extension) <= LONGEST_EXTENSION ? extension : "");
    struct process process = describe_process(scratch, replay, copy, path_join(scratch, folder, "record"));
    process.errors = errors;
    bool has_run =
        file_copy(input->path, copy, error) && run_once(&process, replay->timeout_ms, &input->outcome, error);
    arena_free(scratch);
    return has_run;
}

static bool run_suite(struct arena *arena, const struct replay *replay, const char *record_folder,
                      struct input_row *input, struct error *error)
{
    struct process process = {0};
    strings_add_all(arena, &process.arguments, replay->command);
    strings_add(arena, &process.environment, string_format(arena, "FINECOV_RECORD=%s", record_folder));
    if (!process_run(&process, replay->status, error))
        return false;
    input->outcome = WIFSIGNALED(*replay->status) ? INPUT_CRASHED : INPUT_EXITED;
    return !interrupt_is_pending() || FAIL(error, "interrupted");
}

static bool run_all(struct arena *arena, const struct replay *replay, const char *folder,
                    struct coverage *coverage, struct error *error)
{
    const char *record_folder = path_join(arena, folder, "record");
    struct record *record = record_open(arena, record_folder, coverage);
    bool is_going = folder_create(record_folder, error);
    if (is_going && replay->inputs.count == 0) {
        LIST_PUSH(arena, coverage->inputs, (struct input_row){.path = replay->command.items[0]});
        is_going = run_suite(arena, replay, record_folder, coverage->inputs.items, error) &&
                   record_collect(record, error);
    }
    for (size_t i = 0; i < replay->inputs.count && is_going; i++) {
        struct input_row input = {.path = replay->inputs.items[i]};
        is_going = run_input(replay, folder, "/dev/null", &input, error);
        LIST_PUSH(arena, coverage->inputs, input);
        is_going = is_going && record_collect(record, error);
        show_progress(is_going ? i + 1 : replay->inputs.count, replay->inputs.count);
    }
    record_close(record);
    return is_going;
}

static bool explain_silence(struct arena *arena, const struct replay *replay, const char *folder,
                            struct error *error)
{
    const char *program = replay->command.items[0], *errors = path_join(arena, folder, "errors");
    if (replay->inputs.count > 0 &&
        !run_input(replay, folder, errors, &(struct input_row){.path = replay->inputs.items[0]}, error))
        return false;
    const char *last_words = file_size(errors) < 4096 ? file_tail(arena, errors, 1) : "";
    if (strstr(last_words, "error while loading shared libraries"))
        return FAIL(error, "%s\nset LD_LIBRARY_PATH to the folder of that library", last_words);
    return FAIL(error,
                "no coverage was recorded by %s on any of %zu inputs\n"
                "the program holds no labels, so it was probably not built for measuring\n"
                "rebuild it from clean with CC=finecov-cc FINECOV_MODE=measure, then run this again",
                program, replay->inputs.count);
}

bool replay_run(struct arena *arena, const struct replay *replay, struct coverage *coverage,
                struct error *error)
{
    const char *program = replay->command.items[0];
    *coverage = (struct coverage){.program = program};
    if (!process_find(arena, program))
        return FAIL(error, "cannot find the program %s\n%s", program,
                    file_exists(program) && !strchr(program, '/')
                        ? "write ./ before its name"
                        : "check the path, and that it is executable");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const char *folder = folder_temporary(arena, error);
    if (!folder)
        return false;
    bool is_done = run_all(arena, replay, folder, coverage, error) &&
                   (coverage->labels.count > 0 || explain_silence(arena, replay, folder, error));
    folder_remove(folder);
    coverage_sort(arena, coverage);
    return is_done;
}
