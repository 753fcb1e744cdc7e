#include "compile/wrapper/stages.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define ROLE(name) (1U << FLAG_##name)

/* A command line in the making. What came out of a response file goes back into one: it may be too long for a
 * command line, and AFL++'s compilers act differently on flags that they cannot see. */
struct line {
    struct stages *stages;
    struct process process;
    struct text response;
    bool has_failed;
    struct error *error;
};

const char *stages_path(struct stages *stages, const char *name)
{
    const char *folder = string_format(stages->arena, "%s/%u", stages->folder, stages->file_count++);
    mkdir(folder, 0700);
    return path_join(stages->arena, folder, name);
}

static struct line line_start(struct stages *stages, struct error *error)
{
    struct line line = {.stages = stages, .response.arena = stages->arena, .error = error};
    strings_add_all(stages->arena, &line.process.arguments, stages->compiler->program);
    strings_add(stages->arena, &line.process.environment, COMPILER_NESTED_VARIABLE "=1");
    line.process.input = stages->input;
    return line;
}

static void flush_response(struct line *line)
{
    if (line->response.length == 0)
        return;
    struct arena *arena = line->stages->arena;
    const char *path = stages_path(line->stages, "arguments");
    line->has_failed |= !file_write(path, line->response.bytes, line->response.length, line->error);
    strings_add(arena, &line->process.arguments, string_format(arena, "@%s", path));
    line->response.length = 0;
}

static void add_word(struct line *line, const char *word, bool is_from_file)
{
    struct arena *arena = line->stages->arena;
    if (is_from_file) {
        text_add_format(&line->response, "%s\n", words_quote(arena, word, QUOTING_RESPONSE_FILE));
    } else {
        flush_response(line);
        strings_add(arena, &line->process.arguments, word);
    }
}

static void add_words(struct line *line, const char *words)
{
    string_list list = {0};
    words_split(line->stages->arena, words, QUOTING_SHELL, &list);
    LIST_EACH (word, list)
        add_word(line, *word, false);
}

static void add_argument(struct line *line, const struct argument *argument)
{
    add_word(line, argument->word, argument->is_from_file);
    if (argument->value)
        add_word(line, argument->value, argument->is_from_file);
}

static bool is_flag_among(const struct argument *argument, unsigned roles)
{
    return argument->input == INPUT_NONE && ((roles >> argument->role) & 1);
}

static bool line_run(struct line *line, bool keeps_errors, struct outcome *outcome)
{
    flush_response(line);
    const char *output = stages_path(line->stages, "output");
    *outcome = (struct outcome){.output = output};
    if (keeps_errors)
        outcome->errors = string_format(line->stages->arena, "%s-errors", output);
    line->process.output = outcome->output;
    line->process.errors = outcome->errors;
    return !line->has_failed && process_run(&line->process, &outcome->status, line->error);
}

bool stages_start(struct arena *arena, const struct compiler *compiler, const char *folder,
                  struct stages *stages, struct error *error)
{
    *stages = (struct stages){.arena = arena,
                              .compiler = compiler,
                              .call = call_parse(arena, compiler->arguments, compiler->is_cxx_driver),
                              .folder = folder};
    LIST_EACH (argument, stages->call.arguments) {
        bool is_input = string_equals(argument->word, "-") || string_equals(argument->word, "/dev/stdin");
        if (argument->input != INPUT_NONE && is_input && !stages->input) {
            stages->input = stages_path(stages, "input");
            if (!file_save_input(stages->input, error))
                return false;
        }
    }
    return true;
}

/* The predefined macros come first in the preprocessed text. */
static void identify_compiler(struct stages *stages, const char *path)
{
    char head[1 << 15];
    FILE *file = fopen(path, "rb");
    head[file ? fread(head, 1, sizeof head - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    stages->is_clang = strstr(head, "\n#define __clang__ ") != NULL;
    stages->is_afl = strstr(head, "\n#define __AFL_COMPILER ") != NULL;
    stages->is_afl_on_llvm_14 = stages->is_afl && strstr(head, "\n#define __clang_major__ 14\n");
}

bool stages_preprocess(struct stages *stages, const struct argument *source, const char *output,
                       struct outcome *outcome, struct error *error)
{
    struct line line = line_start(stages, error);
    STRINGS_ADD(stages->arena, &line.process.environment, "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES");
    LIST_EACH (argument, stages->call.arguments)
        if (is_flag_among(argument, ROLE(COMMON) | ROLE(DIALECT) | ROLE(PREPROCESSOR)))
            add_argument(&line, argument);
    add_words(&line, "-w -E -dD -o");
    add_word(&line, output, false);
    add_words(&line, source->language ? "-x c" : "");
    add_argument(&line, source);
    if (!line_run(&line, true, outcome))
        return false;
    identify_compiler(stages, output);
    return true;
}

/* afl-clang-lto and the other kinds of AFL_LLVM_INSTRUMENT number edges when they compile or link. */
bool stages_has_afl_guards(struct stages *stages, const struct argument *source)
{
    struct line line = line_start(stages, &(struct error){0});
    LIST_EACH (argument, stages->call.arguments)
        if (is_flag_among(argument, ROLE(COMMON) | ROLE(DIALECT)))
            add_argument(&line, argument);
    add_words(&line, "-### -c -x c");
    add_argument(&line, source);
    struct outcome outcome;
    return stages->is_afl && stages->is_clang && line_run(&line, true, &outcome) &&
           (file_has(outcome.errors, "SanitizerCoveragePCGUARD.so") ||
            file_has(outcome.errors, "-fsanitize-coverage-trace-pc-guard"));
}

bool stages_check(struct stages *stages, const struct argument *only, struct outcome *outcome,
                  struct error *error)
{
    /* clang would warn that these go unused, where the call itself would use them. */
    const struct call *call = &stages->call;
    unsigned unwanted =
        !stages->is_clang ? 0 : ROLE(NO_LINK) | ROLE(ASSEMBLER) | (call->links ? ROLE(LINKER) : 0);
    if (only)
        unwanted |= ROLE(DEPENDENCY) | ROLE(FULL_RUN) | ROLE(OUTPUT);
    struct line line = line_start(stages, error);
    LIST_EACH (argument, call->arguments)
        if (!is_flag_among(argument, unwanted) && !(argument->input == INPUT_LINKED && call->links) &&
            !(only && argument->input != INPUT_NONE && argument != only))
            add_argument(&line, argument);
    add_words(&line, "-fsyntax-only");
    /* gcc writes notes for --coverage even now, beside the output. */
    if (only) {
        add_words(&line, "-o");
        add_word(&line, stages_path(stages, "unused"), false);
    }
    return line_run(&line, true, outcome);
}

bool stages_original(struct stages *stages, bool is_quiet, struct outcome *outcome, struct error *error)
{
    struct line line = line_start(stages, error);
    strings_add_all(stages->arena, &line.process.arguments, stages->compiler->arguments);
    return line_run(&line, is_quiet, outcome);
}

static void add_labelled(struct line *line, const struct argument *source, const char *path)
{
    /* afl-clang-fast cannot link after a joined -xcpp-output. */
    add_words(line, source->language ? "-x cpp-output" : "");
    add_word(line, path, source->is_from_file);
    add_words(line, source->language ? "-x c" : "");
}

/* LLVM 14's CodeGenPrepare starts a function anew after each of AFL++'s counters, which takes quadratic time.
 * Without that pass, a file with every label builds in half the time and runs up to a tenth slower. */
static bool can_skip_slow_pass(const struct stages *stages)
{
    LIST_EACH (argument, stages->call.arguments)
        if (strstr(argument->value ? argument->value : argument->word, "disable-cgp"))
            return false;
    return stages->is_afl_on_llvm_14;
}

bool stages_labelled(struct stages *stages, const struct labelled_run *run, struct outcome *outcome,
                     struct error *error)
{
    const char *const *labelled = run->files;
    const struct call *call = &stages->call;
    bool preprocesses = call_is_mixed(call);
    for (size_t i = 0; i < call->arguments.count; i++)
        preprocesses |= call->arguments.items[i].input == INPUT_C && !labelled[i];
    unsigned unwanted = ROLE(SEVERITY) | ROLE(TEXT) | ROLE(FULL_RUN) | ROLE(DEPENDENCY);
    if (!preprocesses)
        unwanted |= ROLE(PREPROCESSOR);

    struct line line = line_start(stages, error);
    STRINGS_ADD(stages->arena, &line.process.environment, "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES");
    for (size_t i = 0; i < call->arguments.count; i++) {
        const struct argument *argument = &call->arguments.items[i];
        if (labelled[i])
            add_labelled(&line, argument, labelled[i]);
        else if (!is_flag_among(argument, unwanted))
            add_argument(&line, argument);
    }
    if (run->header) {
        add_word(&line, "-include", false);
        add_word(&line, run->header, false);
    }
    if (stages->ignorelist)
        add_word(&line, string_format(stages->arena, "-fsanitize-ignorelist=%s", stages->ignorelist), false);
    /* Some of clang's warnings are errors by default, unless they stand in a system header's macro. And clang
     * expands predefined macros, such as `linux`, even in preprocessed text. */
    add_words(&line, stages->is_clang ? "-w -Wno-everything -fno-color-diagnostics"
                                      : "-w -fdiagnostics-color=never");
    add_words(&line, stages->is_clang && !preprocesses ? "-undef" : "");
    add_words(&line,
              run->is_hurried && !preprocesses && can_skip_slow_pass(stages) ? "-mllvm -disable-cgp" : "");
    /* A check takes the address of what it checks, so an element of a union is no longer read through the
     * union. */
    add_words(&line, run->is_for_search ? "-fno-strict-aliasing" : "");
    add_words(&line, run->has_record && stages->is_clang ? "-fbracket-depth=2048" : "");
    return line_run(&line, true, outcome);
}

bool outcome_is_silent_success(const struct outcome *outcome)
{
    return outcome->status == 0 && file_size(outcome->output) == 0 && file_size(outcome->errors) == 0;
}

static void print_file(const char *path, FILE *stream)
{
    struct text contents = {.arena = arena_new()};
    struct error ignored;
    if (file_read(path, &contents, &ignored))
        fwrite(text_string(&contents), 1, contents.length, stream);
    fflush(stream);
    arena_free(contents.arena);
}

void outcome_print(const struct outcome *outcome)
{
    print_file(outcome->output, stdout);
    if (outcome->errors)
        print_file(outcome->errors, stderr);
}
