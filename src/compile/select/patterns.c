#include "compile/select/patterns.h"

#include "base/encoding.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *prefix;
    enum pattern_kind kind;
} prefixes[] = {
    {"src", PATTERN_SOURCE},        {"source", PATTERN_SOURCE}, {"fun", PATTERN_FUNCTION},
    {"function", PATTERN_FUNCTION}, {"macro", PATTERN_MACRO},   {"call", PATTERN_CALL},
};

static const char *without_comment(struct arena *arena, const char *line)
{
    size_t end = 0;
    while (line[end] && !(line[end] == '#' && (end == 0 || strchr(" \t", line[end - 1]))))
        end++;
    return string_trim(arena, line, end);
}

/* Returns what is wrong with the line, or NULL. */
static const char *parse_line(struct arena *arena, const char *line, struct pattern *pattern)
{
    const char *colon = strchr(line, ':');
    pattern->kind = strpbrk(line, "./") ? PATTERN_SOURCE : PATTERN_FUNCTION;
    pattern->glob = colon ? string_trim(arena, colon + 1, strlen(colon + 1)) : line;
    size_t prefix_length = colon ? (size_t)(colon - line) : strcspn(line, " \t="), row = 0;
    const char *prefix = string_trim(arena, line, prefix_length);
    while (row < COUNT_OF(prefixes) && strcasecmp(prefixes[row].prefix, prefix) != 0)
        row++;
    if (colon && row == COUNT_OF(prefixes))
        return "unknown kind of pattern";
    if (!colon && row < COUNT_OF(prefixes) && line[prefix_length])
        return "the colon is missing";
    if (colon)
        pattern->kind = prefixes[row].kind;
    size_t length = strlen(pattern->glob);
    if (length >= 2 && strchr("\"'", pattern->glob[0]) && pattern->glob[length - 1] == pattern->glob[0])
        pattern->glob = arena_copy(arena, pattern->glob + 1, length - 2);
    if (!pattern->glob[0])
        return "the pattern is empty";
    if (pattern->kind != PATTERN_SOURCE && strpbrk(pattern->glob, " \t(),;:=\"'"))
        return "this is not one C name";
    pattern->suffix_glob =
        string_format(arena, "*%s", pattern->glob + (string_starts_with(pattern->glob, "./") ? 1 : 0));
    return NULL;
}

bool patterns_parse(struct arena *arena, const char *text, struct patterns *patterns, struct error *error)
{
    if (!text)
        return FAIL_USAGE(error, "%s is not a text file\nsave the list as UTF-8", patterns->path);
    unsigned number = 1;
    for (const char *at = text; *at; number++) {
        struct pattern pattern = {.written = without_comment(arena, encoding_take_line(arena, &at)),
                                  .line = number};
        if (!pattern.written[0])
            continue;
        const char *problem = parse_line(arena, pattern.written, &pattern);
        if (problem)
            return FAIL_USAGE(
                error,
                "%s:%u: %s: %s\nwrite one of src:FILE, fun:NAME, macro:NAME and call:NAME on each line",
                patterns->path, number, problem, pattern.written);
        LIST_PUSH(arena, patterns->list, pattern);
    }
    return true;
}

bool patterns_read(struct arena *arena, const char *path, struct patterns *patterns, struct error *error)
{
    const char *text = NULL;
    *patterns = (struct patterns){.path = path};
    return encoding_read_file(arena, path, &text, error) && patterns_parse(arena, text, patterns, error);
}

static bool matches(const struct pattern *pattern, enum pattern_kind kind, const char *name)
{
    if (pattern->kind != kind)
        return false;
    if (kind != PATTERN_SOURCE)
        return fnmatch(pattern->glob, name, 0) == 0;
    /* A file's name may itself hold brackets or backslashes. */
    return fnmatch(pattern->suffix_glob, name, 0) == 0 || string_ends_with(name, pattern->glob);
}

bool patterns_match(struct patterns *patterns, enum pattern_kind kind, const char *name)
{
    bool has_match = false;
    LIST_EACH (pattern, patterns->list)
        if (matches(pattern, kind, name))
            has_match = pattern->has_matched = true;
    return has_match;
}

bool patterns_name_header(const struct patterns *patterns, const char *path)
{
    LIST_EACH (pattern, patterns->list)
        if (matches(pattern, PATTERN_SOURCE, path) && !matches(pattern, PATTERN_SOURCE, "/\1/\1.h"))
            return true;
    return false;
}

bool patterns_have(const struct patterns *patterns, enum pattern_kind kind)
{
    LIST_EACH (pattern, patterns->list)
        if (pattern->kind == kind)
            return true;
    return false;
}
