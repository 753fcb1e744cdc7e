#include "syntax/macros.h"

#include <string.h>

const char *macros_reached_by(const struct map *reaching, const char *text, const struct token *word)
{
    if (word->kind != TOKEN_WORD)
        return NULL;
    const char *const *name = (const char *const *)map_find(reaching, text + word->offset, word->length);
    return name ? *name : NULL;
}

struct map macros_reaching(struct arena *arena, const struct source *source, macro_test *test,
                           const void *context)
{
    struct map reaching = {.arena = arena};
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        LIST_EACH (macro, source->macros) {
            size_t length = strlen(macro->name);
            if (map_find(&reaching, macro->name, length))
                continue;
            const char *reached = test(macro, context) ? macro->name : NULL;
            struct lexer lexer = lexer_start(macro->definition, strlen(macro->definition));
            for (struct token word; !reached && lexer_next(&lexer, &word);)
                reached = macros_reached_by(&reaching, macro->definition, &word);
            if (reached)
                *(const char **)map_slot(&reaching, macro->name, length, sizeof reached) = reached;
            has_grown |= reached != NULL;
        }
    }
    return reaching;
}
