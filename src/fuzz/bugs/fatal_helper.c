#include "fuzz/bugs/fatal_helper.h"

#include "base/list.h"
#include "base/text.h"
#include "label/syntax/lexer.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool fatal_helper_by_name(const char *function)
{
    static const char *const words[] = {"abort", "fatal", "panic", "die", "assert", "crash", "unreachable"};
    for (const char *start = function; *start; start++) {
        if (start > function && isalpha((unsigned char)start[-1]) &&
            !(isupper((unsigned char)*start) && islower((unsigned char)start[-1])))
            continue;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (strncasecmp(start, words[i], strlen(words[i])) == 0 &&
                !islower((unsigned char)start[strlen(words[i])]))
                return true;
    }
    return false;
}

struct reading {
    const char *text;
    LIST(struct token) tokens;
    size_t body; /* where the function's brace is */
};

static bool is(const struct reading *reading, size_t at, const char *spelling)
{
    return at < reading->tokens.count && token_is(reading->text, &reading->tokens.items[at], spelling);
}

static bool is_among(const struct reading *reading, size_t at, const char *const *spellings)
{
    while (*spellings && !is(reading, at, *spellings))
        spellings++;
    return *spellings != NULL;
}

#define IS_AMONG(reading, at, ...) is_among((reading), (at), (const char *const[]){__VA_ARGS__, NULL})

static size_t closing_of(const struct reading *reading, size_t at)
{
    for (int depth = 0; at < reading->tokens.count; at++) {
        depth += is(reading, at, "(") - is(reading, at, ")");
        if (depth == 0)
            break;
    }
    return at;
}

/* The last definition of the name that starts before the end of the line. */
static bool find_body(struct reading *reading, const char *function, long line)
{
    for (size_t at = 0; at < reading->tokens.count && reading->tokens.items[at].line <= line; at++)
        if (is(reading, at, function) && is(reading, at + 1, "(") &&
            is(reading, closing_of(reading, at + 1) + 1, "{"))
            reading->body = closing_of(reading, at + 1) + 1;
    return reading->body > 0;
}

/* Whether the condition in these parentheses is a name that the function has not used before, perhaps
 * negated. */
static bool is_bare(const struct reading *reading, size_t opening)
{
    size_t at = opening + 1 + is(reading, opening + 1, "!");
    if (!is(reading, at + 1, ")"))
        return false;
    const struct token *name = &reading->tokens.items[at];
    for (const struct token *earlier = &reading->tokens.items[reading->body]; earlier < name; earlier++)
        if (earlier->length == name->length &&
            memcmp(reading->text + earlier->offset, reading->text + name->offset, name->length) == 0)
            return false;
    return true;
}

/* The callee on the line, or else a macro there that is always fatal, as `assert(0)` is. 0 if there is none.
 */
static size_t find_call(const struct reading *reading, long line, const char *callee)
{
    size_t macro = 0;
    for (size_t at = reading->body; at < reading->tokens.count && reading->tokens.items[at].line <= line;
         at++) {
        if (reading->tokens.items[at].line < line || reading->tokens.items[at].kind != TOKEN_WORD ||
            !is(reading, at + 1, "(") || IS_AMONG(reading, at, "if", "while", "for", "switch", "sizeof"))
            continue;
        if (callee
                ? is(reading, at, callee)
                : IS_AMONG(reading, at, "abort", "exit", "_exit", "_Exit", "raise", "kill", "__builtin_trap"))
            return at;
        size_t first = at + 2 + is(reading, at + 2, "!");
        bool is_constant =
            IS_AMONG(reading, first, ")", "0", "false") ||
            (first < reading->tokens.count && reading->tokens.items[first].kind == TOKEN_QUOTED);
        macro = is_constant ? at : 0;
    }
    return macro;
}

/* As in `check(size < 4)`. */
static bool passes_a_test(const struct reading *reading, size_t call)
{
    size_t end = closing_of(reading, call + 1);
    for (size_t at = call + 2; at < end && !is(reading, at, ","); at++)
        if (IS_AMONG(reading, at, "<", "=") || (is(reading, at, ">") && !is(reading, at - 1, "-")) ||
            (is(reading, at, "!") && !is_bare(reading, call + 1) && at + 1 < end &&
             reading->tokens.items[at + 1].kind != TOKEN_QUOTED))
            return true;
    return false;
}

/* A statement is tested if a condition decides whether it runs. */
static bool is_tested(const struct reading *reading, size_t call)
{
    size_t depth = 0, tested_depth = 0; /* of the outermost block that is tested, or 0 */
    bool is_statement_tested = false, was_last_tested = false;
    for (size_t at = reading->body; at < call; at++) {
        if (IS_AMONG(reading, at, "if", "while", "for", "switch") && closing_of(reading, at + 1) < call) {
            was_last_tested = !is(reading, at, "if") || !is_bare(reading, at + 1);
            is_statement_tested |= was_last_tested;
            at = closing_of(reading, at + 1);
        } else if (is(reading, at, "else")) {
            is_statement_tested |= was_last_tested;
        } else if (is(reading, at, "?") ||
                   (IS_AMONG(reading, at, "&", "|") && IS_AMONG(reading, at + 1, "&", "|"))) {
            is_statement_tested = true;
        } else if (IS_AMONG(reading, at, "return", "goto") && (is_statement_tested || tested_depth > 0)) {
            return true;
        } else if (is(reading, at, "{")) {
            depth++;
            tested_depth = is_statement_tested && tested_depth == 0 ? depth : tested_depth;
            is_statement_tested = false;
        } else if (is(reading, at, "}")) {
            was_last_tested |= tested_depth == depth;
            tested_depth = tested_depth == depth ? 0 : tested_depth;
            depth--;
        } else if (is(reading, at, ";")) {
            is_statement_tested = false;
        }
    }
    return is_statement_tested || tested_depth > 0;
}

/* Whether these parentheses hold only a name, or a comparison of one with zero or NULL. */
static bool is_verdict(const struct reading *reading, size_t opening)
{
    size_t at = opening + 2;
    while (IS_AMONG(reading, at, "!", "=", "<", ">"))
        at++;
    return is_bare(reading, opening) ||
           (at > opening + 2 && IS_AMONG(reading, at, "0", "NULL") && is(reading, at + 1, ")"));
}

/* Whether the whole body is one `assert` or `if` on such a verdict. */
static bool is_only_a_check(const struct reading *reading)
{
    size_t at = reading->body + 1;
    if (!IS_AMONG(reading, at, "if", "assert") || !is(reading, at + 1, "(") || !is_verdict(reading, at + 1))
        return false;
    int depth = 0;
    for (at = closing_of(reading, at + 1) + 1; at < reading->tokens.count; at++) {
        depth += is(reading, at, "{") - is(reading, at, "}");
        if (IS_AMONG(reading, at, "if", "while", "for", "switch", "?") ||
            (depth <= 0 && IS_AMONG(reading, at, ";", "}")))
            break;
    }
    return depth == 0 && IS_AMONG(reading, at, ";", "}") && is(reading, at + 1, "}");
}

bool fatal_helper_by_source(struct arena *arena, const char *source, const char *function, long line,
                            const char *callee)
{
    enum { MOST_LINES_AFTER = 4 };
    struct reading reading = {.text = source};
    struct lexer lexer = lexer_start(source, strlen(source));
    for (struct token token; lexer_next(&lexer, &token) && token.line <= line + MOST_LINES_AFTER;)
        LIST_PUSH(arena, reading.tokens, token);
    if (!find_body(&reading, function, line))
        return false;
    size_t call = find_call(&reading, line, callee);
    return is_only_a_check(&reading) ||
           (call > 0 && !passes_a_test(&reading, call) && !is_tested(&reading, call));
}
