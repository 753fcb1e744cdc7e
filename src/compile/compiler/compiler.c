#include "compile/compiler/compiler.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"

#include <string.h>

static bool is_wrapper(struct arena *arena, const char *path)
{
    return string_equals(path_name(path_absolute(arena, path)), "finecov-cc");
}

static const char *find_real(struct arena *arena, const char *name)
{
    string_list paths = process_find_all(arena, name);
    /* The name as it was given, where that will do, since compilers print it. */
    LIST_EACH (path, paths)
        if (!is_wrapper(arena, *path))
            return path == paths.items ? name : *path;
    return NULL;
}

bool compiler_is_named_by(struct arena *arena, const char *argument)
{
    /* Sources and libraries can be executable, too. A version, as in gcc-4.9, is no extension. */
    const char *name = path_name(argument), *extension = path_extension(argument);
    bool has_file_extension = extension[0] && extension[1 + strspn(extension + 1, "0123456789")] &&
                              !string_equals(extension, ".sh") && !string_equals(extension, ".py");
    if (argument[0] == '-' || argument[0] == '@' || has_file_extension || strstr(name, ".so"))
        return false;
    return process_find(arena, argument) ||
           (!file_exists(argument) && (strstr(name, "cc") || strstr(name, "clang")));
}

static bool add_program(struct arena *arena, const char *name, struct compiler *compiler, struct error *error)
{
    const char *path = find_real(arena, name);
    if (!path && process_find(arena, name))
        return FAIL(
            error,
            "the compiler %s is finecov-cc itself\nset FINECOV_CC to a real compiler, such as afl-clang-fast",
            name);
    if (!path)
        return FAIL(
            error, "cannot find the compiler %s\n%s, or set FINECOV_CC to a compiler that is installed", name,
            string_starts_with(name, "afl-") ? "install AFL++ (apt install afl++)" : "install it");
    strings_add(arena, &compiler->program, path);
    compiler->is_cxx_driver = strstr(path_name(name), "++") != NULL;
    return true;
}

static string_list rest_of(string_list words)
{
    return (string_list){.items = words.items + 1, .count = words.count - 1};
}

/* The first word is a program, and so are those after it that look like compilers. */
static bool take_programs(struct arena *arena, string_list words, struct compiler *compiler,
                          struct error *error)
{
    do {
        if (!add_program(arena, words.items[0], compiler, error))
            return false;
        words = rest_of(words);
    } while (words.count > 0 && compiler_is_named_by(arena, words.items[0]));
    strings_add_all(arena, &compiler->arguments, words);
    return true;
}

bool compiler_named(struct arena *arena, const char *command, string_list arguments,
                    struct compiler *compiler, struct error *error)
{
    *compiler = (struct compiler){0};
    string_list words = {0};
    if (!process_find(arena, command))
        words_split(arena, command, QUOTING_SHELL, &words);
    if (words.count == 0)
        strings_add(arena, &words, command);
    if (!take_programs(arena, words, compiler, error))
        return false;
    strings_add_all(arena, &compiler->arguments, arguments);
    return true;
}

bool compiler_choose(struct arena *arena, string_list arguments, struct compiler *compiler,
                     struct error *error)
{
    /* A build may have us both as its launcher and as its compiler. */
    while (arguments.count > 0 && string_equals(path_name(arguments.items[0]), "finecov-cc"))
        arguments = rest_of(arguments);
    if (arguments.count > 0 && compiler_is_named_by(arena, arguments.items[0])) {
        *compiler = (struct compiler){0};
        return take_programs(arena, arguments, compiler, error);
    }
    const char *command = environment_value("FINECOV_CC");
    /* A search build has no use for a fuzzer's counters. */
    const char *mode = environment_value("FINECOV_MODE"),
               *usual = mode && strcasecmp(mode, "search") == 0 ? "clang" : "afl-clang-fast";
    return compiler_named(arena, command ? command : usual, arguments, compiler, error);
}

bool compiler_reads_variable(const char *variable)
{
    static const char *const starts[] = {"AFL_",
                                         "HFUZZ_",
                                         "SYMCC_",
                                         "FINECOV_",
                                         "CCC_",
                                         "CPATH=",
                                         "LIBRARY_PATH=",
                                         "C_INCLUDE_PATH=",
                                         "CPLUS_INCLUDE_PATH=",
                                         "LD_RUN_PATH=",
                                         "COMPILER_PATH=",
                                         "SOURCE_DATE_EPOCH="};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (string_starts_with(variable, starts[i]))
            return true;
    return false;
}
