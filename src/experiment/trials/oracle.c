#include "experiment/trials/oracle.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_OUTPUT_BYTES = 16 << 20, CANNOT_EXECUTE = 126, NOT_FOUND = 127, COMMAND_MS = 5000 };

static bool read_pattern(const char *text, struct oracle *oracle, struct error *error)
{
    int code = regcomp(&oracle->pattern, text, REG_EXTENDED | REG_NEWLINE);
    oracle->has_pattern = code == 0;
    char problem[200] = "it must have one group, around the id";
    if (code != 0)
        regerror(code, &oracle->pattern, problem, sizeof problem);
    else if (strstr(text, "\\d") && !strstr(text, "\\\\d"))
        snprintf(problem, sizeof problem, "\\d is not a digit here, but [0-9] is");
    else if (text[0] == text[strlen(text) - 1] && strchr("'\"", text[0]))
        snprintf(problem, sizeof problem, "the quotes around it would have to be printed too");
    else if (oracle->pattern.re_nsub > 0)
        return true;
    return FAIL(error,
                "bug-pattern cannot be used: %s\nwrite it as for grep -E, such as: triggered bug ([0-9]+)",
                problem);
}

static bool read_list(struct arena *arena, const char *path, struct oracle *oracle, struct error *error)
{
    const char *text = NULL;
    if (!encoding_read_file(arena, path, &text, error))
        return false;
    for (const char *at = text ? text : ""; *at;) {
        size_t length = *at == '#' ? strcspn(at, "\r\n") : strcspn(at, " \t\r\n,;\"");
        if (length > 0 && *at != '#')
            oracle->has_list |= map_add(&oracle->listed, arena_copy(arena, at, length));
        at += length > 0 ? length : 1;
    }
    return oracle->has_list ||
           FAIL(error, "%s lists no bug ids\nwrite them as text, with spaces, commas or line ends between",
                path);
}

bool oracle_open(struct arena *arena, const struct plan *plan, const struct section *target,
                 struct oracle *oracle, struct error *error)
{
    *oracle = (struct oracle){.command = plan_value(target, "bug-command"), .listed.arena = arena};
    const struct entry *pattern = plan_entry(target, "bug-pattern"), *ids = plan_entry(target, "bug-ids");
    if (pattern && !read_pattern(pattern->value, oracle, error))
        return plan_blame(plan, pattern->line, error);
    return !ids || read_list(arena, ids->value, oracle, error) || plan_blame(plan, ids->line, error);
}

void oracle_close(struct oracle *oracle)
{
    if (oracle->has_pattern)
        regfree(&oracle->pattern);
    oracle->has_pattern = false;
}

void oracle_match(struct arena *arena, const struct oracle *oracle, const char *output, string_list *ids)
{
    size_t length = strlen(output);
    for (size_t start = 0; start < length;) {
        /* With the end given, a long output is not measured again for each match. */
        regmatch_t parts[2] = {{(regoff_t)start, (regoff_t)length}};
        if (regexec(&oracle->pattern, output, 2, parts, REG_STARTEND) != 0)
            return;
        if (parts[1].rm_eo > parts[1].rm_so)
            strings_add(
                arena, ids,
                string_trim(arena, output + parts[1].rm_so, (size_t)(parts[1].rm_eo - parts[1].rm_so)));
        start = (size_t)parts[0].rm_eo + (parts[0].rm_eo == parts[0].rm_so);
    }
}

struct question {
    struct arena *arena;
    const struct program *program;
    const char *input, *copy, *output;
    int64_t timeout_ms;
};

/* Without a command, it runs the program. */
static bool run(const struct question *question, const char *command, int *status, struct error *error)
{
    struct arena *arena = question->arena;
    const struct program *program = question->program;
    struct process process = {.arguments = program_with_input(arena, program->command, question->copy),
                              .folder = program->conditions.folder,
                              .input = program->takes_file && !command ? "/dev/null" : question->copy,
                              .output = question->output,
                              .errors = question->output};
    strings_add_all(arena, &process.environment, program->conditions.environment);
    if (command) {
        string_list words = {0};
        STRINGS_ADD(arena, &words, "/bin/sh", "-c", command);
        process.arguments =
            program_with_input(arena, words, words_quote(arena, question->copy, QUOTING_SHELL));
        STRINGS_ADD(arena, &process.environment, string_format(arena, "PROGRAM=%s", program->path),
                    string_format(arena, "PLAN_FOLDER=%s", path_absolute(arena, ".")));
    }
    unlink(question->copy);
    unlink(question->output);
    return file_copy(question->input, question->copy, error) &&
           process_run_within(&process, question->timeout_ms + (command ? COMMAND_MS : 0), status, error);
}

/* Silence from a command that has failed is not an absence of bugs. It may pass on the program's own failure,
 * and 1 is how grep says that it found nothing. */
static bool check_silence(const struct question *question, int status, struct error *error)
{
    int exit_code = status == PROCESS_TIMED_OUT ? -1 : process_exit_code(status), own_status = 0;
    if (exit_code == 0 || exit_code == 1)
        return true;
    const char *last_words = logfile_tail(question->arena, question->output, 3);
    if (exit_code != CANNOT_EXECUTE && exit_code != NOT_FOUND && !run(question, NULL, &own_status, error))
        return false;
    return own_status != 0 ||
           FAIL(error,
                "bug-command %s, and prints no id, on %s\n%s%sit runs in %s; begin the paths of your own "
                "files with $PLAN_FOLDER",
                exit_code < 0 ? "times out"
                              : string_format(question->arena, "fails with status %d", exit_code),
                question->input, last_words, last_words[0] ? "\n" : "", question->program->conditions.folder);
}

bool oracle_ask(struct arena *arena, const struct oracle *oracle, const struct program *program,
                const char *input, const char *scratch, int64_t timeout_ms, string_list *ids,
                struct error *error)
{
    struct question question = {
        arena,     program, input, path_join(arena, scratch, "input"), path_join(arena, scratch, "output"),
        timeout_ms};
    int status = 0;
    if (!run(&question, oracle->command, &status, error))
        return false;
    size_t known = ids->count;
    oracle_match(arena, oracle, logfile_end(arena, question.output, MOST_OUTPUT_BYTES), ids);
    return !oracle->command || ids->count > known || check_silence(&question, status, error);
}
