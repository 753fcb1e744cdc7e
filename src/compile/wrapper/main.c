/* finecov-cc: stands in for a C compiler. It links neither libclang nor SQLite, so that the many calls that
 * compile no C cost next to nothing. */
#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "compile/wrapper/link.h"
#include "compile/wrapper/reuse.h"
#include "compile/wrapper/search_link.h"
#include "compile/wrapper/wrap.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool become_compiler(struct arena *arena, const struct compiler *compiler, struct error *error)
{
    string_list words = {0};
    strings_add_all(arena, &words, compiler->program);
    strings_add_all(arena, &words, compiler->arguments);
    setenv(COMPILER_NESTED_VARIABLE, "1", 1);
    execvp(compiler->program.items[0], (char *const *)words.items);
    return FAIL(error, "cannot run %s: %s\nset FINECOV_CC to a compiler that works",
                compiler->program.items[0], strerror(errno));
}

/* The real compiler has led back to us: afl-gcc runs `gcc`, which may be a link to us. */
static bool pass_on(struct arena *arena, const char *our_name, string_list arguments, struct error *error)
{
    struct compiler compiler;
    if (!string_equals(our_name, "finecov-cc"))
        return compiler_named(arena, our_name, arguments, &compiler, error) &&
               become_compiler(arena, &compiler, error);
    if (arguments.count == 0 || !compiler_is_named_by(arena, arguments.items[0]))
        return FAIL(error, "the real compiler runs finecov-cc again\nset FINECOV_CC to a compiler that is "
                           "not a wrapper around it");
    return compiler_choose(arena, arguments, &compiler, error) && become_compiler(arena, &compiler, error);
}

/* A ccache in front of us does not know our variables, and would hand out objects of another mode. When its
 * run of the preprocessor fails, it caches nothing, and has us compile as usual. */
static bool is_asked_by_ccache(struct arena *arena, const struct compiler *compiler)
{
    return strings_contain(compiler->arguments, "-E") &&
           string_equals(
               path_name(path_absolute(arena, string_format(arena, "/proc/%ld/exe", (long)getppid()))),
               "ccache");
}

/* C++ gets no labels, but the log and the record say so. */
static bool has_work(struct arena *arena, const struct compiler *compiler, enum mode mode)
{
    struct call call = call_parse(arena, compiler->arguments, compiler->is_cxx_driver);
    bool notes_cxx =
        (environment_value("FINECOV_LOG") || mode_has_record(mode)) && call_has_input(&call, INPUT_CXX);
    return call.makes_code &&
           (call_has_input(&call, INPUT_C) || call_has_input(&call, INPUT_PREPROCESSED) || notes_cxx);
}

/* The folder holds our files until the compiler has ended. */
static bool run_in(struct arena *arena, struct compiler *compiler, const struct search_link *link, bool wraps,
                   const char *folder, int *status, struct error *error)
{
    if (!search_link_add(arena, link, folder, compiler, error))
        return false;
    struct settings settings;
    struct stages stages;
    if (wraps)
        return settings_read(arena, NULL, &settings, error) &&
               stages_start(arena, compiler, folder, &stages, error) &&
               wrap_call(&stages, &settings, status, error);
    struct process process = {0};
    strings_add_all(arena, &process.arguments, compiler->program);
    strings_add_all(arena, &process.arguments, compiler->arguments);
    strings_add(arena, &process.environment, COMPILER_NESTED_VARIABLE "=1");
    return process_run(&process, status, error);
}

static bool run(struct arena *arena, string_list words, int *status, struct error *error)
{
    string_list arguments = {.items = words.items + 1, .count = words.count - 1};
    if (environment_value(COMPILER_NESTED_VARIABLE))
        return pass_on(arena, path_name(words.items[0]), arguments, error);
    struct compiler compiler;
    enum mode mode = MODE_GUIDE;
    if (!compiler_choose(arena, arguments, &compiler, error) ||
        !settings_parse_mode(environment_value("FINECOV_MODE"), "FINECOV_MODE", &mode, error))
        return false;
    if (is_asked_by_ccache(arena, &compiler))
        return FAIL(
            error,
            "ccache cannot cache labelled code\nput it behind finecov-cc: FINECOV_CC=\"ccache COMPILER\"");
    link_adapt_to_campaign(arena, &compiler);
    if (reuse_applies(arena, &compiler)) {
        interrupt_catch();
        return reuse_run(arena, &compiler, arguments, status, error);
    }
    struct search_link link = {0};
    if (mode == MODE_SEARCH && !search_link_plan(arena, &compiler, &link, error))
        return false;
    bool wraps = mode != MODE_OFF && has_work(arena, &compiler, mode);
    if (!wraps && !link.has_core)
        return become_compiler(arena, &compiler, error);

    interrupt_catch();
    const char *folder = folder_temporary(arena, error);
    if (!folder)
        return false;
    bool is_done = run_in(arena, &compiler, &link, wraps, folder, status, error);
    folder_remove(folder);
    interrupt_deliver();
    return is_done;
}

int main(int count, char **values)
{
    struct arena *arena = arena_new();
    struct error error;
    int status = 0;
    bool is_done =
        run(arena, (string_list){.items = (const char **)values, .count = (size_t)count}, &status, &error);
    arena_free(arena);
    return is_done ? process_exit_code(status) : (int)error_report(&error, "finecov-cc");
}
