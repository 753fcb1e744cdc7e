/* Preprocessed text. The tokens lie in order within the text that is kept, each in a known file. */
#include "harness.h"
#include "label/syntax/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct source source;
    struct error error;
    if (source_read(arena, (const char *)data, size, &source, &error)) {
        size_t end = source.head_length;
        for (uint32_t i = 0; i < source.tokens.count; i++) {
            const struct token *token = &source.tokens.items[i];
            REQUIRE(token->offset >= end && token->length > 0 && token->file < source.files.count);
            REQUIRE(source_token_at(&source, token->offset) == i);
            REQUIRE(!source_is_pragma(&source, i, "omp simd") || token->kind == TOKEN_DIRECTIVE);
            end = (size_t)token->offset + token->length;
        }
        REQUIRE(end <= source.text.length);
    }
    arena_free(arena);
    return 0;
}
