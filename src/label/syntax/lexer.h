/* Splits C text into tokens, as coarsely as our uses allow: each punctuation character is a token, and so is
 * each whole directive. Any bytes are accepted. */
#ifndef FINECOV_LABEL_SYNTAX_LEXER_H
#define FINECOV_LABEL_SYNTAX_LEXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum token_kind { TOKEN_WORD, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_PUNCTUATION, TOKEN_DIRECTIVE };

struct token {
    uint32_t offset, length; /* in bytes */
    uint32_t line;
    uint32_t file; /* set by source_read */
    enum token_kind kind;
};

struct lexer {
    const char *text;
    size_t length, at;
    uint32_t line;
    bool is_line_start;
};

/* The text must be shorter than 4 GiB. A byte order mark is skipped. */
struct lexer lexer_start(const char *text, size_t length);

/* False at the end of the text. */
bool lexer_next(struct lexer *lexer, struct token *token);

bool token_is(const char *text, const struct token *token, const char *spelling);

#endif
