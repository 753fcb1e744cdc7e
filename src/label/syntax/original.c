#include "label/syntax/original.h"

#include "base/file.h"

const struct original *original_of(struct originals *originals, uint32_t file)
{
    struct arena *arena = originals->arena;
    if (!originals->files)
        originals->files = ARENA_ARRAY(arena, struct original, originals->source->files.count);
    struct original *original = &originals->files[file];
    if (original->text)
        return original;
    const char *path = originals->source->files.items[file].name;
    struct text text = {.arena = arena};
    struct error ignored;
    if (!file_is_regular(path) || !file_read(path, &text, &ignored) || text.length > SOURCE_MOST_BYTES)
        text.length = 0;
    original->text = text_string(&text);
    struct lexer lexer = lexer_start(original->text, text.length);
    for (struct token token; lexer_next(&lexer, &token);)
        LIST_PUSH(arena, original->tokens, token);
    return original;
}

struct span original_line(const struct original *original, uint32_t line)
{
    uint32_t low = 0, high = (uint32_t)original->tokens.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (original->tokens.items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < original->tokens.count && original->tokens.items[high].line == line)
        high++;
    return (struct span){low, high};
}

size_t original_invocation_end(const struct original *original, size_t name)
{
    size_t depth = 0, at = name;
    while (at + 1 < original->tokens.count) {
        const struct token *next = &original->tokens.items[at + 1];
        depth += token_is(original->text, next, "(");
        if (depth == 0)
            break;
        at++;
        if (token_is(original->text, next, ")") && --depth == 0)
            break;
    }
    return at;
}
