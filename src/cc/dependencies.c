#include "cc/dependencies.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/words.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static void add_parts(struct arena *arena, const char *text, const char *separators, string_list *parts)
{
    char *rest = text ? arena_string(arena, text) : NULL;
    for (const char *part = strsep(&rest, separators); part; part = strsep(&rest, separators))
        if (part[0])
            strings_add(arena, parts, part);
}

string_list dependencies_named(struct arena *arena, const struct call *call)
{
    string_list words = {0}, paths = {0};
    LIST_EACH (argument, call->arguments) {
        if (argument->input != INPUT_NONE) {
            strings_add(arena, &words, argument->word);
        } else if (argument->role != FLAG_OUTPUT && argument->role != FLAG_DEPENDENCY) {
            add_parts(arena, argument->word, ",=", &words);
            add_parts(arena, argument->value, ",=", &words);
        }
    }
    LIST_EACH (word, words)
        if (file_is_regular(*word))
            strings_add(arena, &paths, *word);
    return paths;
}

void dependencies_ask(struct arena *arena, const char *folder, string_list *environment)
{
    STRINGS_ADD(arena, environment, "CC_PRINT_HEADERS=1",
                string_format(arena, "CC_PRINT_HEADERS_FILE=%s/headers", folder));
    /* gcc takes what follows a space for the name of a target. */
    if (!strchr(folder, ' '))
        strings_add(arena, environment, string_format(arena, "SUNPRO_DEPENDENCIES=%s/rules", folder));
}

/* Of a flag that takes its value joined or as the next word. */
static void add_values(struct arena *arena, const struct call *call, const char *flag, string_list *values)
{
    LIST_EACH (argument, call->arguments)
        if (argument->input == INPUT_NONE && string_starts_with(argument->word, flag))
            strings_add(arena, values, argument->value ? argument->value : argument->word + strlen(flag));
}

const char *dependencies_rule_file(struct arena *arena, const struct call *call)
{
    string_list files = {0}, outputs = call_outputs(arena, call);
    add_values(arena, call, "-MF", &files);
    if (files.count > 0)
        return files.items[files.count - 1];
    return call_has_role(call, FLAG_DEPENDENCY) && outputs.count > 0
               ? path_with_extension(arena, outputs.items[0], ".d")
               : NULL;
}

/* gcc lists them in the call's own rule file if it has one. */
static bool read_headers(struct arena *arena, const struct call *call, const char *folder,
                         string_list *headers)
{
    const char *of_clang = path_join(arena, folder, "headers"), *of_gcc = path_join(arena, folder, "rules");
    if (!file_exists(of_gcc))
        of_gcc = dependencies_rule_file(arena, call);
    string_list words = {0};
    if (file_exists(of_clang))
        add_parts(arena, file_read_or_empty(arena, of_clang), "\n", &words);
    else if (of_gcc && file_exists(of_gcc))
        words_split(arena, file_read_or_empty(arena, of_gcc), QUOTING_SHELL, &words);
    else
        return false;
    struct map seen = {.arena = arena};
    LIST_EACH (word, words) {
        /* clang writes a backslash before each backslash and quote. */
        char *path = arena_string(arena, *word);
        for (char *at = strchr(path, '\\'); at && at[1]; at = strchr(at + 1, '\\'))
            memmove(at, at + 1, strlen(at));
        if (map_add(&seen, path) && file_is_regular(path))
            strings_add(arena, headers, path);
    }
    return true;
}

/* A new header of the same name, in a folder that is searched earlier, would take the place of this one. */
static void add_rivals(struct arena *arena, const char *header, string_list folders, string_list *paths)
{
    const char *name = strstr(header, "include/");
    name = name ? name + strlen("include/") : path_name(header);
    LIST_EACH (folder, folders)
        name = path_below(*folder, header) ? path_below(*folder, header) : name;
    LIST_EACH (folder, folders) {
        const char *rival = path_join(arena, *folder, name);
        if (!file_exists(rival))
            strings_add(arena, paths, rival);
    }
}

static void add_libraries(struct arena *arena, const struct call *call, string_list *paths)
{
    string_list names = {0}, folders = {0};
    add_values(arena, call, "-l", &names);
    add_values(arena, call, "-L", &folders);
    add_parts(arena, getenv("LIBRARY_PATH"), ":", &folders);
    glob_t usual = {0};
    glob("/usr/{lib/*-linux-gnu,lib64,lib,local/lib}", GLOB_BRACE, NULL, &usual);
    for (size_t i = 0; i < usual.gl_pathc; i++)
        strings_add(arena, &folders, arena_string(arena, usual.gl_pathv[i]));
    globfree(&usual);
    LIST_EACH (name, names) {
        LIST_EACH (folder, folders) {
            if ((*name)[0] == ':')
                strings_add(arena, paths, path_join(arena, *folder, *name + 1));
            else
                STRINGS_ADD(arena, paths, string_format(arena, "%s/lib%s.so", *folder, *name),
                            string_format(arena, "%s/lib%s.a", *folder, *name));
        }
    }
}

bool dependencies_found(struct arena *arena, const struct call *call, const char *folder, string_list *paths)
{
    string_list folders = {0}, headers = {0};
    LIST_EACH (argument, call->arguments) {
        const char *parent = path_folder(arena, argument->word);
        if ((argument->input == INPUT_C || argument->input == INPUT_CXX) && !strings_contain(folders, parent))
            strings_add(arena, &folders, parent);
    }
    if (!read_headers(arena, call, folder, &headers) && folders.count > 0)
        return false;
    add_values(arena, call, "-I", &folders);
    add_values(arena, call, "-iquote", &folders);
    add_values(arena, call, "-isystem", &folders);
    strings_add_all(arena, paths, headers);
    LIST_EACH (header, headers)
        add_rivals(arena, *header, folders, paths);
    if (call->links)
        add_libraries(arena, call, paths);
    return true;
}
