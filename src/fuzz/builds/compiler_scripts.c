#include "fuzz/builds/compiler_scripts.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "compile/wrapper/link.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const names[] = {
    "cc",  "gcc", "clang",   "afl-cc",  "afl-gcc", "afl-clang-fast",   "afl-clang-lto",   "hfuzz-clang",
    "c++", "g++", "clang++", "afl-c++", "afl-g++", "afl-clang-fast++", "afl-clang-lto++", "hfuzz-clang++"};

/* The C++ compiler that goes with a C compiler; any other word stays as it is. */
static const char *for_cxx(struct arena *arena, const char *word)
{
    static const char *const pairs[][2] = {{"clang-fast", "clang-fast++"},
                                           {"clang-lto", "clang-lto++"},
                                           {"clang", "clang++"},
                                           {"gcc", "g++"},
                                           {"symcc", "sym++"},
                                           {"afl-cc", "afl-c++"}};
    for (size_t i = 0; i < COUNT_OF(pairs) && word[0] != '-'; i++) {
        const char *part = strstr(path_name(word), pairs[i][0]);
        if (part)
            return string_format(arena, "%.*s%s%s", (int)(part - word), word, pairs[i][1],
                                 part + strlen(pairs[i][0]));
    }
    return word;
}

static const char *script_of(struct arena *arena, const struct compiler_scripts *scripts, bool is_cxx)
{
    struct text command = {.arena = arena}, script = {.arena = arena};
    LIST_EACH (word, scripts->compiler)
        text_add_format(&command, "%s ",
                        words_quote(arena, is_cxx ? for_cxx(arena, *word) : *word, QUOTING_SHELL));
    /* The real compiler may run `clang` or `gcc`, and must not find these scripts. */
    string_list variables = {0};
    STRINGS_ADD(arena, &variables,
                string_format(arena, "PATH=%s", getenv("PATH") ? getenv("PATH") : "/bin:/usr/bin"),
                string_format(arena, "FINECOV_CC=%s", text_string(&command)));
    strings_add_all(arena, &variables, scripts->environment);
    STRINGS_ADD(arena, &variables, string_format(arena, LINK_ENGINE_VARIABLE "=%s", scripts->engine),
                string_format(arena, LINK_OBJECT_VARIABLE "=%s", scripts->linked ? scripts->linked : ""));
    text_add(&script, "#!/bin/sh\n");
    LIST_EACH (variable, variables) {
        if (strchr(*variable, '='))
            text_add_format(&script, "export %s\n", words_assignment(arena, *variable));
        else
            text_add_format(&script, "unset %s\n", *variable);
    }
    text_add_format(&script, "exec %s \"$@\" %s\n",
                    words_quote(arena, path_of_sibling(arena, "finecov-cc"), QUOTING_SHELL),
                    words_join(arena, scripts->last_flags, " "));
    return text_string(&script);
}

static bool write_script(struct arena *arena, const char *folder, const char *name, const char *script,
                         struct error *error)
{
    const char *path = path_join(arena, folder, name);
    bool is_written = file_write(path, script, strlen(script), error);
    chmod(path, 0755);
    return is_written;
}

bool compiler_scripts_write(struct arena *arena, const char *folder, const struct compiler_scripts *scripts,
                            struct error *error)
{
    const char *c = script_of(arena, scripts, false), *cxx = script_of(arena, scripts, true);
    bool is_written = folder_create(folder, error) && write_script(arena, folder, "finecov-cc", c, error);
    for (size_t i = 0; i < COUNT_OF(names) && is_written; i++)
        is_written = write_script(arena, folder, names[i], strstr(names[i], "++") ? cxx : c, error);
    return is_written;
}
