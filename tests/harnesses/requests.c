/* A file for FINECOV_LABELS. It gives predicates that stay inside their brackets, or a message that names the
 * file. */
#include "compile/user/requests.h"
#include "base/encoding.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct requests requests = {.path = "labels"};
    struct error error;
    if (requests_parse(arena, encoding_decode(arena, (const char *)data, size), "/project", &requests,
                       &error)) {
        LIST_EACH (request, requests.list)
            REQUIRE(request->file[0] && request->line > 0 && request->number <= size &&
                    requests_is_enclosed(request->predicate));
    } else {
        REQUIRE(string_starts_with(error.message, "labels"));
    }
    arena_free(arena);
    return 0;
}
