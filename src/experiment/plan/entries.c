#include "experiment/plan/entries.h"

#include "base/encoding.h"

#include <ctype.h>
#include <string.h>

/* A comment is a whole line, or begins with a # that stands alone outside quotes. `quote` is the one that is
 * open. */
static const char *without_comment(struct arena *arena, const char *line, char *quote)
{
    if (!*quote && (line[0] == '#' || line[0] == ';'))
        return "";
    size_t end = 0;
    for (; line[end]; end++) {
        if (line[end] == '\\' && *quote != '\'' && line[end + 1])
            end++;
        else if (line[end] == *quote)
            *quote = '\0';
        else if (!*quote && strchr("'\"", line[end]) &&
                 (strchr(line + end + 1, line[end]) || string_ends_with(line, "\\")))
            *quote = line[end];
        else if (!*quote && line[end] == '#' && strchr(" \t", line[end - 1]) && strchr(" \t", line[end + 1]))
            break;
    }
    return string_trim(arena, line, end);
}

static const char *as_key(struct arena *arena, const char *bytes, size_t length)
{
    char *key = string_trim(arena, bytes, length);
    for (char *at = key; *at; at++)
        *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
    return key;
}

/* Returns what is wrong with the line, or NULL. */
static const char *parse_line(struct arena *arena, const char *line, struct entry *entry)
{
    entry->is_heading = line[0] == '[';
    if (entry->is_heading && !string_ends_with(line, "]"))
        return "the heading does not end with ]";
    if (entry->is_heading)
        line = string_trim(arena, line + 1, strlen(line) - 2);
    size_t length = strcspn(line, entry->is_heading ? " \t" : "=");
    if (!line[length] || length == 0)
        return entry->is_heading ? "the heading needs a kind and a name" : "this is not a setting";
    entry->key = as_key(arena, line, length);
    entry->value = string_trim(arena, line + length + 1, strlen(line + length + 1));
    return entry->value[0] ? NULL : "the value is missing";
}

bool entries_parse(struct arena *arena, const char *path, const char *text, entry_list *entries,
                   struct error *error)
{
    unsigned number = 0;
    for (const char *at = text; *at;) {
        struct entry entry = {.line = number + 1};
        struct text line = {.arena = arena};
        char quote = '\0';
        for (bool goes_on = true; goes_on && *at; number++) {
            const char *part = without_comment(arena, encoding_take_line(arena, &at), &quote);
            goes_on = string_ends_with(part, "\\");
            text_add_format(&line, "%s%s", line.length > 0 && part[0] ? " " : "",
                            string_trim(arena, part, strlen(part) - goes_on));
        }
        if (line.length == 0)
            continue;
        const char *problem = parse_line(arena, text_string(&line), &entry);
        if (problem)
            return FAIL_USAGE(
                error,
                "%s:%u: %s: %.200s\nwrite `key = value`, `[target NAME]` or `[arm NAME]`, and end a "
                "line with \\ to go on in the next",
                path, entry.line, problem, text_string(&line));
        LIST_PUSH(arena, *entries, entry);
    }
    return true;
}
