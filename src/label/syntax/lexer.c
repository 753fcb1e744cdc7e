#include "label/syntax/lexer.h"

#include <string.h>

static char peek(const struct lexer *lexer, size_t ahead)
{
    if (lexer->at + ahead >= lexer->length)
        return '\0';
    return lexer->text[lexer->at + ahead];
}

static bool at_end(const struct lexer *lexer)
{
    return lexer->at >= lexer->length;
}

static void advance(struct lexer *lexer, size_t count)
{
    for (; count > 0 && !at_end(lexer); count--)
        lexer->line += lexer->text[lexer->at++] == '\n';
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_word_byte(char byte)
{
    return is_digit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           byte == '$' || (unsigned char)byte >= 0x80;
}

static bool skip_splice(struct lexer *lexer)
{
    if (peek(lexer, 0) != '\\')
        return false;
    size_t newline = peek(lexer, 1) == '\r' ? 2 : 1;
    if (peek(lexer, newline) != '\n')
        return false;
    advance(lexer, newline + 1);
    return true;
}

static bool skip_comment(struct lexer *lexer)
{
    if (peek(lexer, 0) != '/' || (peek(lexer, 1) != '*' && peek(lexer, 1) != '/'))
        return false;
    bool is_block = peek(lexer, 1) == '*';
    advance(lexer, 2);
    while (!at_end(lexer) &&
           (is_block ? peek(lexer, 0) != '*' || peek(lexer, 1) != '/' : peek(lexer, 0) != '\n'))
        if (!skip_splice(lexer))
            advance(lexer, 1);
    advance(lexer, is_block ? 2 : 0);
    return true;
}

static void skip_space(struct lexer *lexer)
{
    while (!at_end(lexer)) {
        char byte = peek(lexer, 0);
        if (byte == ' ' || (byte >= '\t' && byte <= '\r')) {
            lexer->is_line_start |= byte == '\n';
            advance(lexer, 1);
        } else if (!skip_splice(lexer) && !skip_comment(lexer)) {
            return;
        }
    }
}

/* An unclosed quote, such as an apostrophe under `#if 0`, ends with its line. */
static void skip_quoted(struct lexer *lexer)
{
    char quote = peek(lexer, 0);
    advance(lexer, 1);
    while (!at_end(lexer) && peek(lexer, 0) != quote && peek(lexer, 0) != '\n')
        if (!skip_splice(lexer))
            advance(lexer, peek(lexer, 0) == '\\' ? 2 : 1);
    if (peek(lexer, 0) == quote)
        advance(lexer, 1);
}

/* GNU C has C++'s R"end(...)end", which may hold anything, directives included. */
static bool skip_raw_string(struct lexer *lexer, size_t word)
{
    enum { LONGEST_DELIMITER = 16 };
    size_t prefix = lexer->at - word;
    const char *text = lexer->text + word;
    if (peek(lexer, 0) != '"' || text[prefix - 1] != 'R' ||
        !(prefix == 1 || (prefix == 2 && strchr("LuU", text[0])) ||
          (prefix == 3 && memcmp(text, "u8", 2) == 0)))
        return false;
    char closing[LONGEST_DELIMITER + 2] = ")";
    size_t length = 1;
    for (; peek(lexer, length) != '('; length++) {
        if (length > LONGEST_DELIMITER || strchr(" )\\\n\"", peek(lexer, length)))
            return false;
        closing[length] = peek(lexer, length);
    }
    closing[length++] = '"';
    const char *from = lexer->text + lexer->at;
    const char *end = memmem(from, lexer->length - lexer->at, closing, length);
    advance(lexer, end ? (size_t)(end - from) + length : lexer->length);
    return true;
}

static void skip_directive(struct lexer *lexer)
{
    while (!at_end(lexer) && peek(lexer, 0) != '\n') {
        if (peek(lexer, 0) == '"' || peek(lexer, 0) == '\'')
            skip_quoted(lexer);
        else if (!skip_splice(lexer) && !skip_comment(lexer))
            advance(lexer, 1);
    }
}

static enum token_kind skip_token(struct lexer *lexer)
{
    size_t start = lexer->at;
    char first = peek(lexer, 0);
    if (first == '#' && lexer->is_line_start) {
        skip_directive(lexer);
        return TOKEN_DIRECTIVE;
    }
    if (first == '"' || first == '\'') {
        skip_quoted(lexer);
        return TOKEN_QUOTED;
    }
    lexer->at++;
    if (is_digit(first)) {
        while (is_word_byte(peek(lexer, 0)) || peek(lexer, 0) == '.' ||
               (peek(lexer, 0) == '\'' && is_word_byte(peek(lexer, 1))))
            lexer->at++;
        return TOKEN_NUMBER;
    }
    if (!is_word_byte(first))
        return TOKEN_PUNCTUATION;
    while (is_word_byte(peek(lexer, 0)))
        lexer->at++;
    return skip_raw_string(lexer, start) ? TOKEN_QUOTED : TOKEN_WORD;
}

struct lexer lexer_start(const char *text, size_t length)
{
    bool has_mark = length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
    return (struct lexer){
        .text = text, .length = length, .at = has_mark ? 3 : 0, .line = 1, .is_line_start = true};
}

bool lexer_next(struct lexer *lexer, struct token *token)
{
    skip_space(lexer);
    if (at_end(lexer))
        return false;
    *token = (struct token){.offset = (uint32_t)lexer->at, .line = lexer->line};
    token->kind = skip_token(lexer);
    token->length = (uint32_t)lexer->at - token->offset;
    lexer->is_line_start = false;
    return true;
}

bool token_is(const char *text, const struct token *token, const char *spelling)
{
    return text[token->offset] == spelling[0] && token->length == strlen(spelling) &&
           memcmp(text + token->offset, spelling, token->length) == 0;
}
