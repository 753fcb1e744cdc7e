#include "coverage/program.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/process.h"

#include <string.h>
#include <unistd.h>

static bool has(const struct text *file, const char *string)
{
    return memmem(text_string(file), file->length, string, strlen(string)) != NULL;
}

/* A program that calls HF_ITER from a main of its own has the same words, and no harness. */
static bool has_honggfuzz_main(const struct text *file)
{
    return has(file, "Usage for fuzzing: honggfuzz -P") && !has(file, "HF_ITER");
}

/* Without a file, libFuzzer would start to fuzz. Its handlers would turn a crash into an exit. */
static void complete_harness(struct arena *arena, const struct text *file, struct program *program)
{
    bool is_libfuzzer = has(file, "libFuzzer: deadly signal") && has(file, "LLVMFuzzerTestOneInput");
    if (is_libfuzzer)
        STRINGS_ADD(arena, &program->command, "-handle_segv=0", "-handle_bus=0", "-handle_abrt=0",
                    "-handle_ill=0", "-handle_fpe=0", "-rss_limit_mb=0", "-detect_leaks=0");
    program->is_harness |= is_libfuzzer || has(file, "This binary is built for afl++") ||
                           has(file, "finecov's driver runs the harness") || has_honggfuzz_main(file);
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
    complete_harness(arena, &file, program);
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

bool program_takes_file(string_list words)
{
    LIST_EACH (word, words)
        if (strstr(*word, "@@"))
            return true;
    return false;
}

static const char *with_path(struct arena *arena, const char *word, const char *path)
{
    const char *mark = strstr(word, "@@");
    return mark ? string_format(arena, "%.*s%s%s", (int)(mark - word), word, path,
                                with_path(arena, mark + 2, path))
                : word;
}

string_list program_with_input(struct arena *arena, string_list command, const char *path)
{
    string_list words = {0};
    LIST_EACH (word, command)
        strings_add(arena, &words, word == command.items ? *word : with_path(arena, *word, path));
    return words;
}
