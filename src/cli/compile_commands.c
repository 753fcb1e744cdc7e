#include "cli/compile_commands.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <jansson.h>
#include <string.h>

static const char *read_text(struct arena *arena, const char *path)
{
    const char *text = NULL;
    encoding_read_file(arena, path, &text, &(struct error){0});
    return text ? text : "";
}

bool compile_commands_recognise(struct arena *arena, const char *path)
{
    const char *text = read_text(arena, path);
    return text[strspn(text, " \t\r\n")] == '[';
}

static bool read_entry(struct arena *arena, const char *path, const json_t *object,
                       struct compile_command *entry)
{
    const char *folder = json_string_value(json_object_get(object, "directory"));
    const char *file = json_string_value(json_object_get(object, "file"));
    const char *command = json_string_value(json_object_get(object, "command"));
    const json_t *arguments = json_object_get(object, "arguments");
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = json_string_value(json_array_get(arguments, i));
        if (!word)
            return false;
        strings_add(arena, &entry->words, arena_string(arena, word));
    }
    if (entry->words.count == 0 && command)
        words_split(arena, command, QUOTING_SHELL, &entry->words);
    if (!folder || !file || entry->words.count == 0)
        return false;
    entry->folder = folder[0] == '/'
                        ? arena_string(arena, folder)
                        : path_join(arena, path_folder(arena, path_absolute(arena, path)), folder);
    entry->file = arena_string(arena, file);
    return true;
}

bool compile_commands_read(struct arena *arena, const char *path, compile_command_list *entries,
                           struct error *error)
{
    static const char cure[] =
        "have the build write it again, with CMAKE_EXPORT_COMPILE_COMMANDS, Meson or bear";
    json_error_t problem;
    json_t *root = json_loads(read_text(arena, path), 0, &problem);
    bool is_read = root || FAIL(error, "%s:%d: %s\n%s", path, problem.line, problem.text, cure);
    for (size_t i = 0; i < json_array_size(root) && is_read; i++) {
        struct compile_command entry = {0};
        is_read = read_entry(arena, path, json_array_get(root, i), &entry) ||
                  FAIL(error, "entry %zu of %s lacks its directory, file or command\n%s", i + 1, path, cure);
        LIST_PUSH(arena, *entries, entry);
    }
    json_decref(root);
    return is_read;
}
