/* A compiler's command line, with a word on each line. Every word ends up in exactly one argument. */
#include "compile/compiler/call.h"
#include "harness.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    string_list words = {0};
    char *rest = arena_copy(arena, (const char *)data, size);
    /* A response file would be whatever file the fuzzer happens to name, and `--` is no argument. */
    for (const char *word = strsep(&rest, "\n"); word; word = strsep(&rest, "\n"))
        if (word[0] != '@' && strcmp(word, "--") != 0)
            strings_add(arena, &words, word);
    struct call call = call_parse(arena, words, size % 2 == 0);
    size_t count = 0;
    LIST_EACH (argument, call.arguments)
        count += argument->value ? 2 : 1;
    REQUIRE(count == words.count || (!call.makes_code && count + 1 == words.count));
    REQUIRE(call_outputs(arena, &call).count <= words.count + 1);
    REQUIRE(call_dialect_flags(arena, &call).count <= words.count);
    arena_free(arena);
    return 0;
}
