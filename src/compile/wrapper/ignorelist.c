#include "compile/wrapper/ignorelist.h"

#include "base/file.h"
#include "base/path.h"
#include "label/syntax/source.h"

#include <fnmatch.h>
#include <regex.h>
#include <string.h>

/* A pattern is a glob from clang 18 on. Before, it is a regular expression in which * stands for anything. */
static bool matches(struct arena *arena, const char *pattern, const char *name)
{
    struct text expression = {.arena = arena};
    text_add(&expression, "^(");
    for (const char *at = pattern; *at; at++)
        text_add_format(&expression, "%s%c", *at == '*' ? "." : "", *at);
    text_add(&expression, ")$");
    regex_t compiled;
    bool is_match = false;
    if (regcomp(&compiled, expression.bytes, REG_EXTENDED | REG_NOSUB) == 0) {
        is_match = regexec(&compiled, name, 0, NULL, 0) == 0;
        regfree(&compiled);
    }
    return is_match || fnmatch(pattern, name, 0) == 0;
}

static enum ignorelist_verdict check_entry(struct arena *arena, const struct source *source,
                                           const char *entry, const char *labelled, struct text *extra)
{
    bool is_for_main = string_starts_with(entry, "mainfile:");
    if (!is_for_main && !string_starts_with(entry, "src:"))
        return IGNORELIST_UNAFFECTED;
    const char *start = strchr(entry, ':') + 1, *category = start + strcspn(start, "=");
    const char *pattern = arena_copy(arena, start, (size_t)(category - start));
    if (matches(arena, pattern, source->files.items[0].name)) {
        /* Our own part of the path has nothing that a pattern would have to escape. */
        const char *folder = path_folder(arena, labelled);
        text_add_format(extra, "src:*/%s/%s/*%s\n", path_name(path_folder(arena, folder)), path_name(folder),
                        category);
        return IGNORELIST_NAMES_SOURCE;
    }
    for (size_t i = 1; i < source->files.count && !is_for_main; i++)
        if (matches(arena, pattern, source->files.items[i].name))
            return IGNORELIST_NAMES_HEADER;
    return IGNORELIST_UNAFFECTED;
}

enum ignorelist_verdict ignorelist_check(struct arena *arena, const struct call *call,
                                         const char *preprocessed, const char *labelled, struct text *extra)
{
    enum ignorelist_verdict verdict = IGNORELIST_UNAFFECTED;
    struct source source = {0};
    struct error ignored;
    LIST_EACH (argument, call->arguments) {
        if (argument->role != FLAG_IGNORELIST)
            continue;
        struct text text = {.arena = arena};
        if (source.files.count == 0 &&
            !(file_size(preprocessed) <= SOURCE_MOST_BYTES && file_read(preprocessed, &text, &ignored) &&
              source_read(arena, text_string(&text), text.length, &source, &ignored)))
            break;
        /* Each list starts in the section for all sanitizers. This spelling suits every clang. */
        text_add(extra, "[[a-z]*]\n");
        char *rest = arena_string(arena, file_read_or_empty(arena, strchr(argument->word, '=') + 1));
        for (const char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n")) {
            const char *entry = string_trim(arena, line, strlen(line));
            if (entry[0] == '[')
                text_add_format(extra, "%s\n", entry);
            enum ignorelist_verdict found = check_entry(arena, &source, entry, labelled, extra);
            if (found > verdict)
                verdict = found;
        }
    }
    return verdict;
}
