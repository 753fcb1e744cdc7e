#include "fuzz/ossfuzz/dockerfile.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* What follows the first of the roots that the path begins with, or NULL. They end with NULL. */
static const char *after_root(const char *path, const char *const *roots)
{
    for (; *roots; roots++)
        if (string_starts_with(path, *roots) && strchr("/", path[strlen(*roots)]))
            return path + strlen(*roots);
    return NULL;
}

/* NULL if the path leads out of $SRC. */
static const char *resolve(struct arena *arena, const char *folder, const char *path)
{
    static const char *const roots[] = {"$SRC", "${SRC}", "/src", NULL};
    const char *below = after_root(path, roots);
    if (below) {
        path = string_format(arena, ".%s", below);
        folder = ".";
    }
    if (!folder || path[0] == '/' || strchr(path, '$'))
        return NULL;
    string_list parts = {0};
    char *rest = string_format(arena, "%s/%s", folder, path);
    for (const char *part = strsep(&rest, "/"); part; part = strsep(&rest, "/")) {
        if (string_equals(part, "..") && parts.count-- == 0)
            return NULL;
        if (!STRING_IS_ONE_OF(part, "", ".", ".."))
            strings_add(arena, &parts, part);
    }
    return parts.count > 0 ? words_join(arena, parts, "/") : ".";
}

static void read_clone(struct arena *arena, string_list words, struct dockerfile *file)
{
    string_list operands = {0};
    for (size_t i = 2; i < words.count; i++)
        if (STRING_IS_ONE_OF(words.items[i], "--depth", "--branch", "-b", "-c", "--config", "-j", "--jobs",
                             "--filter"))
            i++;
        else if (words.items[i][0] != '-')
            strings_add(arena, &operands, words.items[i]);
    if (operands.count == 0)
        return;
    const char *name = path_name(path_without_last_slashes(arena, operands.items[0]));
    name = string_ends_with(name, ".git") ? path_with_extension(arena, name, "") : name;
    const char *to = resolve(arena, file->work_folder, operands.count > 1 ? operands.items[1] : name);
    if (to)
        LIST_PUSH(arena, file->clones, (struct dockerfile_step){operands.items[0], to, false});
}

/* Whether the word needs no quotes, and names no place outside the folders of the build. */
static bool stays_inside(const char *word)
{
    static const char *const roots[] = {"$SRC", "${SRC}", "$OUT", "${OUT}", "$WORK", "${WORK}", NULL};
    const char *below = after_root(word, roots);
    for (const char *at = below ? below : word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_./*+-", *at))
            return false;
    return word[0] && word[0] != '/' && !strstr(word, "..") && !(word[0] == '-' && strchr(word, '/'));
}

static bool only_arranges_files(string_list command)
{
    LIST_EACH (word, command)
        if (!stays_inside(*word))
            return false;
    return command.count > 1 &&
           STRING_IS_ONE_OF(command.items[0], "cd", "cp", "mv", "mkdir", "touch", "zip", "unzip");
}

/* A command may depend on the one before it, so none is taken after one that is not. */
static void read_run(struct arena *arena, string_list written, struct dockerfile *file)
{
    string_list words = {0};
    LIST_EACH (word, written) {
        bool ends_command = strlen(*word) > 1 && string_ends_with(*word, ";");
        strings_add(arena, &words, arena_copy(arena, *word, strlen(*word) - ends_command));
        if (ends_command)
            strings_add(arena, &words, ";");
    }
    string_list taken = {0};
    bool takes = file->work_folder != NULL;
    for (size_t first = 1, end = 1; first < words.count; first = ++end) {
        while (end < words.count && !STRING_IS_ONE_OF(words.items[end], "&&", "||", ";"))
            end++;
        string_list command = {words.items + first, end - first, 0};
        if (command.count > 2 && string_equals(command.items[0], "git") &&
            string_equals(command.items[1], "clone"))
            read_clone(arena, command, file);
        else if (command.count > 0 && !STRING_IS_ONE_OF(command.items[0], "apt-get", "apt")) {
            takes = takes && only_arranges_files(command);
            strings_add(arena, takes ? &taken : &file->other_commands, words_join(arena, command, " "));
        }
    }
    if (taken.count > 0)
        strings_add(arena, &file->file_commands,
                    string_format(arena, "cd ./%s && %s",
                                  words_quote(arena, file->work_folder, QUOTING_SHELL),
                                  words_join(arena, taken, " && ")));
}

static void read_copy(struct arena *arena, string_list words, struct dockerfile *file)
{
    const char *last = words.items[words.count - 1], *to = resolve(arena, file->work_folder, last);
    for (size_t i = 1; i + 1 < words.count; i++)
        if (!to || strstr(words.items[i], "://"))
            strings_add(arena, &file->other_commands,
                        string_format(arena, "%s %s %s", words.items[0], words.items[i], last));
        else if (!string_starts_with(words.items[i], "--"))
            LIST_PUSH(arena, file->copies,
                      (struct dockerfile_step){words.items[i], to,
                                               string_ends_with(last, "/") || string_equals(to, ".") ||
                                                   string_equals(last, ".") || words.count > 3});
}

static string_list take_instruction(struct arena *arena, const char **at)
{
    struct text text = {.arena = arena};
    for (bool goes_on = true; goes_on && **at;) {
        const char *line = encoding_take_line(arena, at);
        if (line[0] == '#' || !line[0])
            continue;
        goes_on = string_ends_with(line, "\\");
        text_add_format(&text, "%.*s ", (int)(strlen(line) - goes_on), line);
    }
    string_list words = {0};
    words_split(arena, text_string(&text), QUOTING_SHELL, &words);
    return words;
}

struct dockerfile dockerfile_parse(struct arena *arena, const char *text)
{
    struct dockerfile file = {.work_folder = "."};
    for (const char *at = text; *at;) {
        string_list words = take_instruction(arena, &at);
        const char *name = words.count > 1 ? words.items[0] : "";
        if (strcasecmp(name, "WORKDIR") == 0)
            file.work_folder = resolve(arena, file.work_folder, words.items[1]);
        else if (strcasecmp(name, "RUN") == 0)
            read_run(arena, words, &file);
        else if (strcasecmp(name, "COPY") == 0 || strcasecmp(name, "ADD") == 0)
            read_copy(arena, words, &file);
        else if (strcasecmp(name, "ENV") == 0)
            strings_add(arena, &file.other_commands, words_join(arena, words, " "));
    }
    file.work_folder = file.work_folder ? file.work_folder : ".";
    return file;
}
