#include "coverage/inputs/dictionary.h"

#include "base/encoding.h"
#include "base/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 16 << 20 };

static void add_token(token_list *tokens, const struct text *token)
{
    if (token->length > 0)
        LIST_PUSH(token->arena, *tokens, *token);
}

static void format_token(struct text *dictionary, const struct text *token)
{
    text_add_char(dictionary, '"');
    for (size_t i = 0; i < token->length; i++) {
        unsigned char byte = (unsigned char)token->bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            text_add_format(dictionary, "\\x%02x", byte);
        else
            text_add_char(dictionary, (char)byte);
    }
    text_add(dictionary, "\"\n");
}

/* Returns the last character of the escape, or NULL if it is none. */
static const char *read_escape(const char *backslash, struct text *token)
{
    static const char letters[] = "\\\"nrt", bytes[] = "\\\"\n\r\t";
    const char *at = backslash + 1, *letter = *at ? strchr(letters, *at) : NULL;
    if (letter) {
        text_add_char(token, bytes[letter - letters]);
        return at;
    }
    if (*at != 'x' || !isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
        return NULL;
    text_add_char(token, (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16));
    return at + 2;
}

/* As in the fuzzers, the token runs from the first quote to the last. */
static bool read_line(const char *line, struct text *token)
{
    const char *first = strchr(line, '"'), *last = strrchr(line, '"');
    if (!first || first == last)
        return false;
    const char *rest = last + 1 + strspn(last + 1, " \t");
    for (const char *at = first + 1; at < last; at++) {
        if (*at != '\\') {
            text_add_char(token, *at);
            continue;
        }
        at = read_escape(at, token);
        if (!at || at >= last)
            return false;
    }
    return *rest == '\0' || *rest == '#';
}

static bool add_lines(token_list *tokens, const char *path, const struct text *contents, struct error *error)
{
    struct arena *arena = contents->arena;
    const char *at = encoding_decode(arena, text_string(contents), contents->length);
    if (!at)
        return FAIL(error,
                    "the dictionary %s is not text\ngive --dict a file with a quoted token on each line",
                    path);
    for (size_t number = 1; *at; number++) {
        size_t length = strcspn(at, "\r\n");
        const char *line = string_trim(arena, at, length);
        struct text token = {.arena = arena};
        if (line[0] && line[0] != '#' && !read_line(line, &token))
            return FAIL(error,
                        "%s:%zu: this is not a token\nwrite it in straight double quotes, as in "
                        "magic=\"\\x89PNG\", with \\\\ for a backslash",
                        path, number);
        add_token(tokens, &token);
        at += length;
        at += string_starts_with(at, "\r\n") ? 2 : *at != '\0';
    }
    return true;
}

static bool add_file(struct arena *arena, token_list *tokens, const char *path, bool is_one_token,
                     struct error *error)
{
    if (file_size(path) > MOST_BYTES)
        return FAIL(error, "the dictionary %s is larger than 16 MiB\ngive --dict a shorter one", path);
    struct text contents = {.arena = arena};
    if (!file_read(path, &contents, error))
        return false;
    if (is_one_token)
        add_token(tokens, &contents);
    return is_one_token || add_lines(tokens, path, &contents, error);
}

static bool add_dictionary(struct arena *arena, token_list *tokens, const char *path, struct error *error)
{
    size_t count_before = tokens->count;
    string_list files = {0};
    if (file_is_folder(path) ? !folder_list(arena, path, &files, error)
                             : !add_file(arena, tokens, path, false, error))
        return false;
    LIST_EACH (file, files)
        if (file_is_regular(*file) && !add_file(arena, tokens, *file, true, error))
            return false;
    return tokens->count > count_before ||
           FAIL(error, "the dictionary %s has no tokens\nadd some, or leave out --dict", path);
}

bool dictionary_read(struct arena *arena, string_list paths, token_list *tokens, struct error *error)
{
    LIST_EACH (path, paths)
        if (!add_dictionary(arena, tokens, *path, error))
            return false;
    return true;
}

const char *dictionary_format(struct arena *arena, token_list tokens)
{
    struct text dictionary = {.arena = arena};
    LIST_EACH (token, tokens)
        format_token(&dictionary, token);
    return text_string(&dictionary);
}
