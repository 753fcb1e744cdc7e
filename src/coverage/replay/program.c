#include "coverage/replay/program.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"

#include <string.h>
#include <unistd.h>

static bool has(const struct text *file, const char *string)
{
    return memmem(text_string(file), file->length, string, strlen(string)) != NULL;
}

/* hfuzz-clang links all of its library into every program, with a weak main that yields to any other. */
static bool has_honggfuzz_main(const struct text *file, const char *path)
{
    struct arena *arena = file->arena;
    struct error ignored;
    const char *folder =
        has(file, "Usage for fuzzing: honggfuzz -P") ? folder_temporary(arena, &ignored) : NULL;
    if (!folder)
        return false;
    struct process process = {.output = path_join(arena, folder, "symbols"), .errors = "/dev/null"};
    STRINGS_ADD(arena, &process.arguments, "nm", "--portability", "--", path);
    bool has_it = process_run_tool(&process, PROCESS_TOOL_MS, &(int){0}, &ignored) &&
                  file_has(process.output, "\nmain W ");
    folder_remove(folder);
    return has_it;
}

/* Without a file, libFuzzer would start to fuzz. Its handlers would turn a crash into an exit. */
static void complete_harness(struct arena *arena, const struct text *file, const char *path,
                             struct program *program)
{
    bool is_libfuzzer = has(file, "libFuzzer: deadly signal") && has(file, "LLVMFuzzerTestOneInput");
    if (is_libfuzzer)
        STRINGS_ADD(arena, &program->command, "-handle_segv=0", "-handle_bus=0", "-handle_abrt=0",
                    "-handle_ill=0", "-handle_fpe=0", "-rss_limit_mb=0", "-detect_leaks=0");
    program->is_harness |= is_libfuzzer || has(file, "This binary is built for afl++") ||
                           has(file, "finecov's driver runs the harness") || has_honggfuzz_main(file, path);
    program->says_when_done |= is_libfuzzer || has(file, PROGRAM_DRIVER_END);
    if (!program->takes_file && program->is_harness) {
        strings_add(arena, &program->command, "@@");
        program->takes_file = true;
    }
}

static bool inspect_file(struct arena *arena, const char *name, const char *path, struct program *program,
                         struct error *error)
{
    struct text file = {.arena = arena_new()};
    text_reserve(&file, file_size(path));
    bool is_read = file_read(path, &file, error);
    bool is_libtool = string_starts_with(text_string(&file), "#!") &&
                      has(&file, "temporary wrapper script for") && has(&file, "libtool");
    complete_harness(arena, &file, path, program);
    program->has_afl_runtime |= has(&file, "AFL_IGNORE_PROBLEMS");
    program->build = hash_pair(program->build, hash_bytes(text_string(&file), file.length));
    arena_free(file.arena);
    return is_read &&
           (!is_libtool || path != program->path ||
            FAIL(error,
                 "%s is a script that libtool made, not the program\n"
                 "put `libtool --mode=execute` before `finecov`, or configure with --disable-shared",
                 name));
}

bool program_inspect(struct arena *arena, string_list command, bool is_suite, struct program *program,
                     struct error *error)
{
    const char *name = command.items[0];
    *program = (struct program){.path = process_find(arena, name)};
    if (!program->path)
        return FAIL(error, "cannot find the program %s\n%s", name,
                    file_exists(name) && !strchr(name, '/') ? "write ./ before its name"
                                                            : "check the path, and that it is executable");
    strings_add_all(arena, &program->command, command);
    program->takes_file = program_takes_file((string_list){command.items + 1, command.count - 1, 0});
    if (is_suite && program->takes_file)
        return FAIL_USAGE(error, "@@ stands for an input, and there are none\ngive -i a folder of inputs");
    if (is_suite)
        return true;
    /* The program may stand behind another, as in `env A=1 ./program`. */
    for (size_t i = 0; i < command.count; i++) {
        const char *word = command.items[i], *path = i == 0 ? program->path : word;
        program->build = hash_pair(program->build, hash_string(i == 0 ? "" : word));
        if (file_is_regular(path) && access(path, X_OK) == 0 &&
            !inspect_file(arena, word, path, program, error))
            return false;
    }
    return true;
}

bool program_time_startup(struct program *program, struct error *error)
{
    /* Other builds of it may be slower, and the machine busier. */
    enum { LONGEST_MS = 60000, UNNOTICED_MS = 200, SLOWDOWN = 4 };
    if (program->conditions.startup_ms > 0 || !program->is_harness)
        return true;
    struct arena *arena = arena_new();
    const char *folder = folder_temporary(arena, error),
               *empty = folder ? path_join(arena, folder, "input") : "";
    struct process process = {.arguments = program_with_input(arena, program->command, empty),
                              .environment = program_environment(arena, program),
                              .folder = program->conditions.folder,
                              .input = "/dev/null",
                              .output = "/dev/null",
                              .errors = "/dev/null"};
    int status = 0;
    int64_t start_ms = clock_ms();
    bool has_run =
        folder && file_write(empty, "", 0, error) && process_run_within(&process, LONGEST_MS, &status, error);
    int64_t run_ms = clock_ms() - start_ms;
    program->conditions.startup_ms = run_ms < UNNOTICED_MS ? 1 : run_ms * SLOWDOWN;
    if (folder)
        folder_remove(folder);
    arena_free(arena);
    return has_run && (status != PROCESS_TIMED_OUT ||
                       FAIL(error,
                            "%s takes more than a minute to start and to run an empty input\n"
                            "make LLVMFuzzerInitialize quicker, and the harness return when the size is 0",
                            program->command.items[0]));
}

/* AFL++'s runtime would abort as the program opens a library that has its counters. */
string_list program_environment(struct arena *arena, const struct program *program)
{
    string_list environment = {0};
    strings_add_all(arena, &environment, program->conditions.environment);
    if (program->has_afl_runtime)
        strings_add(arena, &environment, "AFL_IGNORE_PROBLEMS=1");
    return environment;
}

const char *program_input_name(struct arena *arena, const struct program *program)
{
    return string_format(arena, "input%s",
                         program->conditions.extension ? program->conditions.extension : "");
}

bool program_takes_file(string_list words)
{
    LIST_EACH (word, words)
        if (strstr(*word, "@@"))
            return true;
    return false;
}

const char *program_word_with_input(struct arena *arena, const char *word, const char *path)
{
    const char *mark = strstr(word, "@@");
    return mark ? string_format(arena, "%.*s%s%s", (int)(mark - word), word, path,
                                program_word_with_input(arena, mark + 2, path))
                : word;
}

string_list program_with_input(struct arena *arena, string_list command, const char *path)
{
    string_list words = {0};
    LIST_EACH (word, command)
        strings_add(arena, &words,
                    word == command.items ? *word : program_word_with_input(arena, *word, path));
    return words;
}
