#include "search/confirm.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "crashes/fault.h"
#include "search/control.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A run that is reported sees every visit of every site, and takes longer. */
enum { REPORTING_SLOWDOWN = 10 };

struct report {
    const char *kind, *frame, *message;
    bool is_confirmed;
};

/* `report` is the file for one, or NULL. The program gets a copy of the input, which it may change. */
static bool run(struct arena *arena, const struct confirmer *confirmer, const struct text *input,
                const char *report, int *status, struct error *error)
{
    const struct program *program = confirmer->program;
    const char *copy = path_join(arena, confirmer->scratch, "input");
    struct process process = {.arguments = program_with_input(arena, program->command, copy),
                              .input = program->takes_file ? "/dev/null" : copy,
                              .output = "/dev/null",
                              .errors = "/dev/null"};
    strings_add_all(arena, &process.environment, program->environment);
    if (report)
        strings_add(arena, &process.environment, string_format(arena, SEARCH_REPORT_VARIABLE "=%s", report));
    folder_remove(copy);
    return file_write(copy, text_string(input), input->length, error) &&
           process_run_within(&process, confirmer->timeout_ms * (report ? REPORTING_SLOWDOWN : 1), status,
                              error);
}

/* False if the run did not crash. */
static bool read_report(struct arena *arena, const char *path, int status, struct report *report)
{
    enum { KIND, FUNCTION, PLACE, VERDICT, LINE_COUNT };
    char *rest = arena_string(arena, file_read_or_empty(arena, path));
    const char *lines[LINE_COUNT];
    for (int i = 0; i < LINE_COUNT; i++)
        lines[i] = strsep(&rest, "\n");
    if (rest) {
        *report = (struct report){
            lines[KIND],
            lines[FUNCTION][0] ? string_format(arena, "%s %s", lines[FUNCTION], lines[PLACE]) : NULL, rest,
            string_equals(lines[VERDICT], "confirmed")};
        return true;
    }
    if (status == PROCESS_TIMED_OUT || !WIFSIGNALED(status))
        return false;
    struct fault fault = fault_of_signal(arena, WTERMSIG(status), "");
    *report = (struct report){.kind = fault.kind, .message = fault.report, .is_confirmed = true};
    return true;
}

static const char *command_for(struct arena *arena, const struct program *program, const char *input)
{
    struct text command = {.arena = arena};
    text_add_format(
        &command,
        "copy=$(mktemp) && trap 'rm -f \"$copy\"' EXIT && cp %s \"$copy\" && cd %s && " SEARCH_REPORT_VARIABLE
        "=/dev/null",
        words_quote(arena, input, QUOTING_SHELL),
        words_quote(arena, path_absolute(arena, "."), QUOTING_SHELL));
    LIST_EACH (word, program->command) {
        const char *rest = *word;
        text_add(&command, " ");
        for (const char *mark = strstr(rest, "@@"); mark && word != program->command.items;
             mark = strstr(rest, "@@")) {
            if (mark > rest)
                text_add(&command,
                         words_quote(arena, arena_copy(arena, rest, (size_t)(mark - rest)), QUOTING_SHELL));
            text_add(&command, "\"$copy\"");
            rest = mark + 2;
        }
        if (rest[0] || rest == *word)
            text_add(&command, words_quote(arena, rest, QUOTING_SHELL));
    }
    text_add(&command, program->takes_file ? "" : " < \"$copy\"");
    return text_string(&command);
}

static struct bug *find_bug(struct confirmer *confirmer, const struct report *report)
{
    struct arena *arena = confirmer->arena;
    uint64_t identity = hash_pair(hash_string(report->kind), hash_string(report->frame ? report->frame : ""));
    struct bug *bug = map_slot(&confirmer->by_identity, &identity, sizeof identity, sizeof *bug);
    if (bug->id)
        return bug;
    *bug = (struct bug){.id = string_format(arena, "%012" PRIx64, identity >> 16),
                        .class = BUG_UNCONFIRMED,
                        .kind = arena_string(arena, report->kind),
                        .size = SIZE_MAX};
    if (report->frame)
        strings_add(arena, &bug->frames, arena_string(arena, report->frame));
    bug->command = command_for(arena, confirmer->program,
                               string_format(arena, "%s/%s/input", confirmer->folder, bug->id));
    LIST_PUSH(arena, confirmer->bugs.list, bug);
    return bug;
}

/* A bug is shown by its smallest input, among those that confirm it if there are any. */
static bool count(struct confirmer *confirmer, struct bug *bug, const struct report *report,
                  const struct text *input, struct error *error)
{
    enum bug_class class = report->is_confirmed ? BUG_CRASH : BUG_UNCONFIRMED;
    bug->input_count++;
    if (class == bug->class ? input->length >= bug->size : class == BUG_UNCONFIRMED)
        return true;
    bug->class = class;
    bug->size = input->length;
    bug->report = arena_string(confirmer->arena, report->message);
    return bug_write(input->arena, bug, path_join(input->arena, confirmer->folder, bug->id), input, error);
}

bool confirm_crash(struct confirmer *confirmer, const char *path, const struct bug **bug, bool *hangs,
                   struct error *error)
{
    struct arena *arena = arena_new();
    struct text input = {.arena = arena};
    const char *report_path = path_join(arena, confirmer->scratch, "report");
    unlink(report_path);
    int status = 0;
    struct report report;
    bool is_done =
        file_read(path, &input, error) && run(arena, confirmer, &input, report_path, &status, error);
    struct bug *found =
        is_done && read_report(arena, report_path, status, &report) ? find_bug(confirmer, &report) : NULL;
    is_done = is_done && (!found || count(confirmer, found, &report, &input, error));
    *bug = found;
    *hangs = !found && status == PROCESS_TIMED_OUT;
    arena_free(arena);
    return is_done;
}

bool confirm_hang(const struct confirmer *confirmer, const char *path, bool *hangs, struct error *error)
{
    struct text input = {.arena = arena_new()};
    int status = 0;
    bool is_done =
        file_read(path, &input, error) && run(input.arena, confirmer, &input, NULL, &status, error);
    *hangs = status == PROCESS_TIMED_OUT;
    arena_free(input.arena);
    return is_done;
}
