/* An allow or deny list. It gives patterns that are not empty, or else a message that names the file. */
#include "base/encoding.h"
#include "compile/select/patterns.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct patterns patterns = {.path = "list"};
    struct error error;
    if (patterns_parse(arena, encoding_decode(arena, (const char *)data, size), &patterns, &error)) {
        LIST_EACH (pattern, patterns.list)
            REQUIRE(pattern->glob[0] && pattern->line > 0 && pattern->line <= size);
        REQUIRE(!patterns_name_header(&patterns, "/a/b.h") ||
                patterns_match(&patterns, PATTERN_SOURCE, "/a/b.h"));
    } else {
        REQUIRE(string_starts_with(error.message, "list"));
    }
    arena_free(arena);
    return 0;
}
