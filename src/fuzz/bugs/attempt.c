#include "fuzz/bugs/attempt.h"

#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/process.h"
#include "fuzz/bugs/reports.h"
#include "search/control.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { MOST_MESSAGE_BYTES = 1 << 20 };

/* With 2, a handler of the program's own cannot take the signal. */
#define SIGNAL_OPTIONS                                                                               \
    "abort_on_error=1:handle_segv=2:handle_sigbus=2:handle_sigfpe=2:handle_abort=2:handle_sigill=2:" \
    "handle_sigtrap=1"

/* With ASan's pattern in all new memory, a crash on what was never initialised is likelier to repeat. */
static const char *const sanitizer_options[][2] = {
    {"ASAN_OPTIONS", SIGNAL_OPTIONS ":allocator_may_return_null=1:max_malloc_fill_size=1048576"},
    {"UBSAN_OPTIONS", SIGNAL_OPTIONS ":print_stacktrace=1"},
    {"MSAN_OPTIONS", "abort_on_error=1"},
    {"LSAN_OPTIONS", NULL},
};

static bool detects(const struct attempt *attempt, const char *name)
{
    return strings_contain(attempt->subject->detects, name);
}

/* The user's own options come after ours, and those that we need for reading the report come last. */
static string_list environment_of(struct arena *arena, const struct attempt *attempt, bool goes_on,
                                  const char *last)
{
    string_list environment = {0};
    strings_add_all(arena, &environment, program_environment(arena, &attempt->subject->program));
    for (size_t i = 0; i < COUNT_OF(sanitizer_options); i++) {
        const char *name = sanitizer_options[i][0], *ours = sanitizer_options[i][1], *theirs = getenv(name);
        if (!ours)
            ours = detects(attempt, "leak") || detects(attempt, "libfuzzer") ? "detect_leaks=1"
                                                                             : "detect_leaks=0";
        /* Else one harmless fault early on would hide every crash behind it. */
        bool may_go_on = string_equals(name, "ASAN_OPTIONS")
                             ? goes_on
                             : string_equals(name, "UBSAN_OPTIONS") && detects(attempt, "address");
        const char *halting = detects(attempt, "search") ? ":halt_on_error=1"
                              : may_go_on                ? ":halt_on_error=0"
                                                         : "";
        if (detects(attempt, "libfuzzer") && string_equals(name, "ASAN_OPTIONS"))
            ours = string_format(arena, "%s:allocator_may_return_null=0", ours);
        strings_add(arena, &environment,
                    string_format(arena, "%s=%s%s%s%s%s", name, ours, theirs ? ":" : "", theirs ? theirs : "",
                                  halting, last));
    }
    return environment;
}

string_list attempt_variables(struct arena *arena, const struct attempt *attempt, const struct fault *fault)
{
    bool goes_on = false;
    for (const struct fault *earlier = attempt->faults.items; fault && earlier < fault; earlier++)
        goes_on |= !earlier->is_undefined && earlier->identity != fault->identity;
    string_list variables = environment_of(arena, attempt, goes_on, "");
    if (detects(attempt, "search"))
        strings_add(arena, &variables, SEARCH_REPORT_VARIABLE "=/dev/null");
    return variables;
}

/* Reports go to files, since a program may close its standard error. libFuzzer's own are in two parts, which
 * have to stay together. Suppressions need the names of functions. */
static const char *reading_options(struct arena *arena, const struct attempt *attempt, const char *folder)
{
    bool has_suppressions = false;
    for (size_t i = 0; i < COUNT_OF(sanitizer_options); i++) {
        const char *theirs = getenv(sanitizer_options[i][0]);
        has_suppressions |= theirs && strstr(theirs, "suppressions");
    }
    char quote = strchr(folder, '"') ? '\'' : '"';
    return string_format(arena,
                         ":abort_on_error=1:symbolize=%d:symbolize_inline_frames=0:print_summary=1:"
                         "report_error_type=1:color=never:log_path=%s:%s",
                         has_suppressions,
                         detects(attempt, "libfuzzer") || strchr(folder, quote)
                             ? "stderr"
                             : string_format(arena, "%c%s/reports/of%c", quote, folder, quote),
                         REPORTS_STACK_OPTION);
}

/* What follows harm to memory is taken for its consequence. Of the reads that do none, the first is enough.
 */
static void drop_consequences(fault_list *faults)
{
    size_t count = 0;
    bool has_read = false;
    LIST_EACH (fault, *faults) {
        if (!(fault_only_reads(fault) && has_read))
            faults->items[count++] = *fault;
        has_read |= fault_only_reads(fault);
        if (!fault_only_reads(fault) && !fault->is_undefined)
            break;
    }
    faults->count = count;
}

/* Reports in one place are one fault: UBSan's null pointer and then the SEGV, or a read that runs on until
 * it dies. */
static const struct fault *find_culprit(fault_list faults, bool has_died)
{
    struct fault *culprit = NULL;
    LIST_EACH (fault, faults)
        culprit = has_died || !fault->is_undefined ? fault : culprit;
    struct fault *best = culprit;
    LIST_EACH (fault, faults)
        best = culprit && fault_only_reads(fault) && fault->top == culprit->top ? fault : best;
    LIST_EACH (fault, faults)
        if (best && fault != best && fault->top == best->top)
            *fault = *best;
    return culprit;
}

static fault_list read_faults(struct arena *arena, const struct attempt *attempt, const char *folder,
                              const char *errors)
{
    const char *root = attempt->subject->root;
    fault_list faults = reports_parse(arena, errors, attempt->symbols, root);
    string_list files = {0};
    folder_list(arena, path_join(arena, folder, "reports"), &files, &(struct error){0});
    LIST_EACH (file, files) {
        fault_list more =
            reports_parse(arena, logfile_end(arena, *file, MOST_MESSAGE_BYTES), attempt->symbols, root);
        LIST_EACH (fault, more) {
            if (fault == &more.items[more.count - 1])
                fault->report =
                    string_format(arena, "%s%s", reports_last_words(arena, errors), fault->report);
            LIST_PUSH(arena, faults, *fault);
        }
    }
    struct fault stop;
    if (reports_parse_search(arena, file_read_or_empty(arena, path_join(arena, folder, "stop")), &stop))
        LIST_PUSH(arena, faults, stop);
    return faults;
}

static void judge(struct arena *arena, struct attempt *attempt, const char *folder, int status)
{
    const char *errors = logfile_end(arena, path_join(arena, folder, "errors"), MOST_MESSAGE_BYTES);
    attempt->has_timed_out = status == PROCESS_TIMED_OUT;
    attempt->has_run_all = status == 0 && (strstr(errors, PROGRAM_DRIVER_END) ||
                                           strstr(errors, "NOTE: fuzzing was not performed"));
    attempt->faults = read_faults(arena, attempt, folder, errors);
    int signal_number = !attempt->has_timed_out && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool is_explained = false;
    LIST_EACH (fault, attempt->faults)
        is_explained |= !fault->is_undefined && !fault_only_reads(fault);
    /* A sanitizer that ends the program does so with SIGABRT. */
    if (signal_number != 0 && !is_explained && (attempt->faults.count == 0 || signal_number != SIGABRT))
        LIST_PUSH(arena, attempt->faults, reports_of_signal(arena, signal_number, errors));
    if (!attempt->has_timed_out && status != 0 && !is_explained &&
        process_exit_code(status) == attempt->subject->crash_exit_code) {
        struct fault fault = {.kind = string_format(arena, "exit %d", process_exit_code(status)),
                              .report = reports_last_words(arena, errors)};
        fault_locate(arena, (frame_list){0}, "/", &fault);
        LIST_PUSH(arena, attempt->faults, fault);
    }
    drop_consequences(&attempt->faults);
    attempt->culprit = find_culprit(attempt->faults, signal_number != 0);
}

/* A run that never began would pass for one without a fault. */
static bool check_start(struct arena *arena, const struct program *program, const char *errors, int status,
                        struct error *error)
{
    enum { NOT_LOADED = 127 };
    const char *words = status != PROCESS_TIMED_OUT && process_exit_code(status) == NOT_LOADED
                            ? logfile_tail(arena, errors, 1)
                            : "";
    return !string_starts_with(words, program->command.items[0]) ||
           !(strstr(words, ": error while loading shared libraries: ") ||
             strstr(words, ": symbol lookup error: ")) ||
           FAIL(error, "%s\nset LD_LIBRARY_PATH to the folder of that library", words);
}

bool attempt_run(struct arena *arena, struct attempt *attempt, const struct text *input, struct error *error)
{
    const struct program *program = &attempt->subject->program;
    const char *folder = path_join(arena, attempt->symbols->scratch, "attempt"),
               *copy = path_join(arena, folder, program_input_name(arena, program));
    struct process process = {
        .environment = environment_of(arena, attempt, true, reading_options(arena, attempt, folder)),
        .folder = program->conditions.folder,
        .input = program->takes_file ? "/dev/null" : copy,
        .output = "/dev/null",
        .errors = path_join(arena, folder, "errors")};
    if (!attempt->is_only_timed)
        strings_add(arena, &process.environment,
                    string_format(arena, SEARCH_REPORT_VARIABLE "=%s/stop", folder));
    string_list words = program_with_input(arena, program->command, copy);
    LIST_EACH (word, words) {
        if (string_equals(*word, copy))
            strings_add_all(arena, &process.arguments, attempt->earlier);
        strings_add(arena, &process.arguments, *word);
    }
    int status = 0;
    folder_remove(folder);
    if (!folder_create(path_join(arena, folder, "reports"), error) ||
        !file_write(copy, text_string(input), input->length, error) ||
        !process_run_within(&process, attempt->timeout_ms + program->conditions.startup_ms, &status, error) ||
        !check_start(arena, program, process.errors, status, error))
        return false;
    judge(arena, attempt, folder, status);
    return !interrupt_is_pending() || FAIL(error, "interrupted");
}
