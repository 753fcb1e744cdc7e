#include "compile/parse/insertion.h"

#include <stdlib.h>
#include <string.h>

static uint64_t place_of(const struct insertion *insertion)
{
    return 2 * (uint64_t)insertion->token + insertion->is_after;
}

static int compare_places(const void *left, const void *right)
{
    const struct insertion *one = *(const struct insertion *const *)left,
                           *other = *(const struct insertion *const *)right;
    return place_of(one) != place_of(other) ? (place_of(one) > place_of(other) ? 1 : -1)
                                            : (one > other) - (one < other);
}

static void insert(struct arena *arena, const struct insertion *insertion, const struct source *old,
                   struct source *source)
{
    const struct token *neighbour = &old->tokens.items[insertion->token], *word = neighbour;
    while (word->kind == TOKEN_DIRECTIVE)
        word++;
    struct span span = {.first = (uint32_t)source->tokens.count};
    struct lexer lexer = lexer_start(insertion->text, strlen(insertion->text));
    for (struct token token; lexer_next(&lexer, &token);) {
        token.offset += (uint32_t)source->text.length;
        token.file = word->file;
        token.line = word->line;
        LIST_PUSH(arena, source->tokens, token);
    }
    span.end = (uint32_t)source->tokens.count;
    if (insertion->result)
        *insertion->result = span;
    text_add(&source->text, insertion->text);
    /* A pragma has to start its line. */
    if (neighbour->kind == TOKEN_DIRECTIVE)
        source_add_marker(source, neighbour, &source->text);
}

void insertions_apply(struct arena *arena, insertion_list insertions, struct source *source)
{
    const struct insertion **next = ARENA_ARRAY(arena, const struct insertion *, insertions.count + 1);
    for (size_t i = 0; i < insertions.count; i++)
        next[i] = &insertions.items[i];
    qsort((void *)next, insertions.count, sizeof *next, compare_places);
    const struct source old = *source;
    source->text = (struct text){.arena = arena};
    source->tokens.items = NULL;
    source->tokens.count = source->tokens.capacity = 0;
    size_t copied = 0;
    for (uint32_t i = 0; i < old.tokens.count; i++) {
        struct token token = old.tokens.items[i];
        text_add_bytes(&source->text, old.text.bytes + copied, token.offset - copied);
        while (*next && (*next)->token == i && !(*next)->is_after)
            insert(arena, *next++, &old, source);
        const char *spelling = old.text.bytes + token.offset;
        copied = (size_t)token.offset + token.length;
        token.offset = (uint32_t)source->text.length;
        text_add_bytes(&source->text, spelling, token.length);
        LIST_PUSH(arena, source->tokens, token);
        while (*next && (*next)->token == i)
            insert(arena, *next++, &old, source);
    }
    text_add_bytes(&source->text, old.text.bytes + copied, old.text.length - copied);
}
