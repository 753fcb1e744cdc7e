#include "fuzz/bugs/shrink.h"

#include <string.h>

enum { MOST_RUNS = 64 };

bool shrink(struct text *items, size_t item_size,
            enum shrink_answer (*test)(void *context, const struct text *items), void *context)
{
    struct text fewer = {.arena = arena_new()};
    size_t run = item_size;
    while (2 * run < items->length)
        run *= 2;
    enum shrink_answer answer = SHRINK_PASSES;
    for (; run >= item_size && answer != SHRINK_STOP; run /= 2) {
        for (size_t end = items->length; end >= run && answer != SHRINK_STOP; end -= run) {
            if (end < items->length && items->length / run > MOST_RUNS)
                break;
            fewer.length = 0;
            text_add_bytes(&fewer, items->bytes, end - run);
            text_add_bytes(&fewer, items->bytes + end, items->length - end);
            answer = test(context, &fewer);
            if (answer == SHRINK_STILL_FAILS) {
                items->length = 0;
                text_add_bytes(items, text_string(&fewer), fewer.length);
            }
        }
    }
    arena_free(fewer.arena);
    return answer != SHRINK_STOP;
}
