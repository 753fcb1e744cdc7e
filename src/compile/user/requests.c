#include "compile/user/requests.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "label/syntax/lexer.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 16 << 20, MOST_PREDICATE_BYTES = 4096, MOST_LINE_DIGITS = 9 };

static const char digits[] = "0123456789", blanks[] = " \t";

bool requests_is_enclosed(const char *predicate)
{
    struct arena *scratch = arena_new();
    /* What is left open would swallow the last bracket. */
    const char *text = string_format(scratch, "(%s )", predicate);
    struct lexer lexer = lexer_start(text, strlen(text));
    size_t depth = 0, end = 0;
    for (struct token token; end == 0 && lexer_next(&lexer, &token);) {
        int first = token.kind == TOKEN_PUNCTUATION ? (unsigned char)text[token.offset] : ' ';
        if (strchr(";{}#\\", first))
            break;
        depth += first == '(' || first == '[';
        depth -= first == ')' || first == ']';
        end = depth == 0 ? token.offset + 1 : 0;
    }
    bool is_enclosed = end == strlen(text);
    arena_free(scratch);
    return is_enclosed;
}

bool requests_refuse(const struct requests *requests, const struct request *request, const char *problem,
                     const char *cure, struct error *error)
{
    return FAIL_USAGE(error, "%s:%u: %s: %.200s\n%s", requests->path, request->number, problem,
                      request->predicate, cure);
}

/* Past `:NUMBER` and the blanks in it, if a colon follows. Else NULL. */
static const char *after_number(const char *colon)
{
    const char *number = colon + 1 + strspn(colon + 1, blanks), *end = number + strspn(number, digits);
    if (end == number || end - number > MOST_LINE_DIGITS)
        return NULL;
    end += strspn(end, blanks);
    return *end == ':' ? end : NULL;
}

static const char *without_quotes(struct arena *arena, const char *text)
{
    size_t length = strlen(text);
    return length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0]
               ? arena_copy(arena, text + 1, length - 2)
               : text;
}

static const char *read_file_name(struct arena *arena, const char *bytes, size_t length, const char *tree)
{
    const char *file = without_quotes(arena, string_trim(arena, bytes, length));
    if (file[0] == '/') {
        file = path_absolute(arena, file);
        return tree && path_below(tree, file) ? path_below(tree, file) : file;
    }
    for (const char *at = file; strchr(at, '/'); at = strchr(at, '/') + 1)
        if (string_starts_with(at, "./") || string_starts_with(at, "../"))
            file = strchr(at, '/') + 1;
    return file;
}

/* Without a comment and a semicolon at its end. */
static const char *read_predicate(struct arena *arena, const char *text)
{
    struct lexer lexer = lexer_start(text, strlen(text));
    lexer.is_line_start = false;
    size_t end = 0;
    for (struct token token; lexer_next(&lexer, &token) && !token_is(text, &token, "#");)
        end = token_is(text, &token, ";") ? end : token.offset + token.length;
    return string_trim(arena, text, end);
}

/* A column after the line, as compilers and analysers print one, is ignored. Returns what is wrong, or NULL.
 */
static const char *parse_line(struct arena *arena, const char *line, const char *tree,
                              struct request *request)
{
    const char *colon = strchr(line, ':');
    while (colon && !after_number(colon))
        colon = strchr(colon + 1, ':');
    if (!colon)
        return "the path, the line or a colon is missing";
    const char *last = after_number(colon);
    const char *predicate = read_predicate(arena, (after_number(last) ? after_number(last) : last) + 1);
    request->file = read_file_name(arena, line, (size_t)(colon - line), tree);
    request->line = (uint32_t)strtoul(colon + 1, NULL, 10);
    if (!request->file[0] || !predicate[0])
        return predicate[0] ? "the path is missing" : "the predicate is missing";
    if (request->line == 0)
        return "lines count from 1";
    request->predicate = predicate;
    if (strlen(predicate) > MOST_PREDICATE_BYTES)
        return "the predicate is longer than 4096 bytes";
    return requests_is_enclosed(predicate) ? NULL : "the predicate is not one expression";
}

bool requests_parse(struct arena *arena, const char *text, const char *tree, struct requests *requests,
                    struct error *error)
{
    const char *at = text;
    if (!at)
        return FAIL_USAGE(error, "%s is not a text file\nsave the labels as UTF-8", requests->path);
    for (unsigned number = 1; *at; number++) {
        const char *line = encoding_take_line(arena, &at);
        if (!line[0] || line[0] == '#' || string_starts_with(line, "// "))
            continue;
        struct request request = {.number = number, .predicate = line};
        const char *problem = parse_line(arena, line, tree, &request);
        if (problem)
            return requests_refuse(requests, &request, problem,
                                   "write a line like `src/parser.c:120: length == 0`", error);
        LIST_PUSH(arena, requests->list, request);
    }
    return true;
}

bool requests_read(struct arena *arena, const char *path, const char *tree, struct requests *requests,
                   struct error *error)
{
    *requests = (struct requests){.path = path};
    if (file_size(path) > MOST_BYTES)
        return FAIL_USAGE(error, "%s is larger than %d MiB\nkeep the labels that matter most", path,
                          MOST_BYTES >> 20);
    const char *text = NULL;
    return encoding_read_file(arena, path, &text, error) &&
           requests_parse(arena, text, tree, requests, error);
}
