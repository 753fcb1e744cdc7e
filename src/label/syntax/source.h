/* What `compiler -E -dD` printed: tokens with their places in the user's files, and the macros. */
#ifndef FINECOV_LABEL_SYNTAX_SOURCE_H
#define FINECOV_LABEL_SYNTAX_SOURCE_H

#include "base/error.h"
#include "base/list.h"
#include "base/map.h"
#include "label/syntax/lexer.h"

/* Past these limits a file is refused before it is parsed. */
enum { SOURCE_MOST_BYTES = 256 << 20, SOURCE_DEEPEST_BRACKETS = 1000, SOURCE_LONGEST_CHAIN = 10000 };

struct source_file {
    const char *name;   /* as the compiler opened it */
    const char *quoted; /* as a line marker spells it */
    bool is_system;
};

struct macro {
    const char *name;
    const char *definition; /* what follows the name: parameters, if any, and body */
};

/* A #define or an #undef. */
struct definition {
    uint32_t position; /* how many tokens come before it */
    const char *name;
    const char *rest; /* as a macro's `definition`, or NULL for an #undef */
};

struct source {
    /* The same program without macro definitions, comments and needless line markers. Tokens point into it.
     */
    struct text text;
    size_t head_length;             /* of the first line markers, which have to stay first */
    LIST(struct token) tokens;      /* pragmas are tokens; line markers are not */
    LIST(struct source_file) files; /* the first is the main file */
    LIST(struct macro) macros;      /* every definition, in order */
    LIST(struct definition) definitions;
    struct map macro_names;
};

/* Tokens from `first` up to, but not including, `end`. */
struct span {
    uint32_t first, end;
};

/* There must be at most SOURCE_MOST_BYTES. */
bool source_read(struct arena *arena, const char *bytes, size_t length, struct source *source,
                 struct error *error);

/* Whether the macro was defined at any point. */
bool source_defines(const struct source *source, const char *macro);

/* The body of the macro's last definition, or "". */
const char *source_macro_value(const struct source *source, const char *macro);

/* False for an index past either end. */
bool source_token_is(const struct source *source, uint32_t index, const char *spelling);

/* `spellings` ends with NULL. */
bool source_token_is_among(const struct source *source, uint32_t index, const char *const *spellings);
#define SOURCE_TOKEN_IS_ONE_OF(source, index, ...) \
    source_token_is_among((source), (index), (const char *const[]){__VA_ARGS__, NULL})

/* In any of its spellings. */
bool source_token_is_typeof(const struct source *source, uint32_t index);

/* The bracket that closes this one, or else the last token. */
uint32_t source_closing(const struct source *source, uint32_t opening);

/* The first token that starts at or after the offset. */
uint32_t source_token_at(const struct source *source, size_t offset);

/* Whether the token is a #pragma whose first words are these, which are separated by single spaces. */
bool source_is_pragma(const struct source *source, uint32_t index, const char *words);

/* Adds the span's tokens, all on one line. Stops, returning false, once it has added `most_bytes`. */
bool source_add_span(const struct source *source, struct span span, size_t most_bytes, struct text *text);

/* Starts a new line that the compiler takes for the line of this token. */
void source_add_marker(const struct source *source, const struct token *token, struct text *text);

#endif
