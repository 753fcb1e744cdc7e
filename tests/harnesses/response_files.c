/* Quoting the words of a response file or a shell command, and splitting them again, gives the same words. */
#include "base/text.h"
#include "base/words.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    for (enum quoting quoting = QUOTING_SHELL; quoting <= QUOTING_RESPONSE_FILE; quoting++) {
        string_list words = {0}, again = {0};
        words_split(arena, arena_copy(arena, (const char *)data, size), quoting, &words);
        LIST_EACH (word, words)
            words_split(arena, words_quote(arena, *word, quoting), quoting, &again);
        REQUIRE(again.count == words.count);
        for (size_t i = 0; i < words.count; i++)
            REQUIRE(string_equals(words.items[i], again.items[i]));
    }
    arena_free(arena);
    return 0;
}
