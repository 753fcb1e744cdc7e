#include "compile/wrapper/dependencies.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/words.h"

#include <ar.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_parts(struct arena *arena, const char *text, const char *separators, string_list *parts)
{
    char *rest = text ? arena_string(arena, text) : NULL;
    for (const char *part = strsep(&rest, separators); part; part = strsep(&rest, separators))
        if (part[0])
            strings_add(arena, parts, part);
}

/* A thin archive has only the names and sizes of its members. They are in its entry "//", which follows the
 * table of symbols. */
static void add_members(struct arena *arena, const char *archive, string_list *paths)
{
    FILE *file = fopen(archive, "rbe");
    char magic[SARMAG];
    struct ar_hdr header;
    bool is_thin = file && fread(magic, SARMAG, 1, file) == 1 && memcmp(magic, "!<thin>\n", SARMAG) == 0;
    while (is_thin && fread(&header, sizeof header, 1, file) == 1 && header.ar_name[0] == '/') {
        size_t size = strtoul(arena_copy(arena, header.ar_size, sizeof header.ar_size), NULL, 10);
        if (header.ar_name[1] != '/') {
            is_thin = fseek(file, (long)(size + size % 2), SEEK_CUR) == 0;
            continue;
        }
        char *table = size < file_size(archive) ? ARENA_ARRAY(arena, char, size + 1) : NULL;
        string_list names = {0};
        add_parts(arena, table && fread(table, 1, size, file) == size ? table : NULL, "\n", &names);
        LIST_EACH (each, names) {
            const char *name = arena_copy(arena, *each, strlen(*each) - 1);
            strings_add(arena, paths,
                        name[0] == '/' ? name : path_join(arena, path_folder(arena, archive), name));
        }
        break;
    }
    if (file)
        fclose(file);
}

static void add_with_members(struct arena *arena, const char *path, string_list *paths)
{
    strings_add(arena, paths, path);
    if (file_is_regular(path))
        add_members(arena, path, paths);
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
            add_with_members(arena, *word, &paths);
    strings_add_all(arena, &paths, call->response_files);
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

static bool is_of_system(const char *path)
{
    return path_below("/usr/include", path) || path_below("/usr/lib", path);
}

/* Where headers are looked for: the folders of the search path, and for a quoted name also that of the file
 * that includes it. */
struct lookup {
    string_list path, includers;
};

static void add_places(struct arena *arena, const char *name, string_list folders, bool only_missing,
                       string_list *paths)
{
    LIST_EACH (folder, folders) {
        const char *place = name[0] == '/' ? name : path_join(arena, *folder, name);
        if (!only_missing || !file_exists(place))
            strings_add(arena, paths, place);
    }
}

/* A new header of the same name, in a folder that is searched earlier, would take the place of this one. */
static void add_rivals(struct arena *arena, const char *header, const struct lookup *lookup,
                       string_list *paths)
{
    const char *below_include = strstr(header, "include/");
    string_list names = {0};
    LIST_EACH (folder, lookup->path)
        if (path_below(*folder, header) && !strings_contain(names, path_below(*folder, header)))
            strings_add(arena, &names, path_below(*folder, header));
    if (names.count == 0)
        strings_add(arena, &names, below_include ? below_include + strlen("include/") : path_name(header));
    LIST_EACH (name, names) {
        add_places(arena, *name, lookup->path, true, paths);
        if (!is_of_system(header))
            add_places(arena, *name, lookup->includers, true, paths);
    }
}

/* The compiler lists no header that __has_include has only looked for. */
static void add_probed(struct arena *arena, const char *file, const struct lookup *lookup, string_list *paths)
{
    static const char mark[] = "__has_include";
    const char *text = is_of_system(file) ? "" : file_read_or_empty(arena, file);
    for (const char *at = strstr(text, mark); at; at = strstr(at + 1, mark)) {
        const char *start = at + strcspn(at, "<\")\n");
        if (*start != '<' && *start != '"')
            continue;
        const char *name = arena_copy(arena, start + 1, strcspn(start + 1, ">\"\n"));
        add_places(arena, name, lookup->path, false, paths);
        add_places(arena, name, lookup->includers, false, paths);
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
            if ((*name)[0] == ':') {
                add_with_members(arena, path_join(arena, *folder, *name + 1), paths);
            } else {
                strings_add(arena, paths, string_format(arena, "%s/lib%s.so", *folder, *name));
                add_with_members(arena, string_format(arena, "%s/lib%s.a", *folder, *name), paths);
            }
        }
    }
}

static void add_folder_of(struct arena *arena, const char *file, string_list *folders)
{
    if (!strings_contain(*folders, path_folder(arena, file)))
        strings_add(arena, folders, path_folder(arena, file));
}

bool dependencies_found(struct arena *arena, const struct call *call, const char *folder, string_list *paths)
{
    static const char *const flags[] = {"-I", "-iquote", "-isystem", "-idirafter"};
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    struct lookup lookup = {0};
    string_list sources = {0}, headers = {0};
    LIST_EACH (argument, call->arguments)
        if (argument->input == INPUT_C || argument->input == INPUT_CXX)
            strings_add(arena, &sources, argument->word);
    if (!read_headers(arena, call, folder, &headers) && sources.count > 0)
        return false;
    LIST_EACH (source, sources)
        add_folder_of(arena, *source, &lookup.path);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        add_values(arena, call, flags[i], &lookup.path);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        add_parts(arena, getenv(variables[i]), ":", &lookup.path);
    STRINGS_ADD(arena, &lookup.path, "/usr/local/include", "/usr/include");
    LIST_EACH (header, headers)
        if (!is_of_system(*header))
            add_folder_of(arena, *header, &lookup.includers);
    strings_add_all(arena, paths, headers);
    LIST_EACH (header, headers) {
        add_rivals(arena, *header, &lookup, paths);
        add_probed(arena, *header, &lookup, paths);
    }
    LIST_EACH (source, sources)
        add_probed(arena, file_is_regular(*source) ? *source : "", &lookup, paths);
    if (call->links)
        add_libraries(arena, call, paths);
    return true;
}
