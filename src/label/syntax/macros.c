#include "label/syntax/macros.h"

#include <string.h>

const char *macros_reached_by(const struct map *reaching, const char *text, const struct token *word)
{
    if (word->kind != TOKEN_WORD)
        return NULL;
    const char *const *name = (const char *const *)map_find(reaching, text + word->offset, word->length);
    return name ? *name : NULL;
}

static const char *reached_through(const struct map *reaching, const struct macro *macro)
{
    struct lexer lexer = lexer_start(macro->definition, strlen(macro->definition));
    const char *reached = NULL;
    for (struct token word; !reached && lexer_next(&lexer, &word);)
        reached = macros_reached_by(reaching, macro->definition, &word);
    return reached;
}

static void add(struct map *reaching, const struct macro *macro, const char *reached)
{
    *(const char **)map_slot(reaching, macro->name, strlen(macro->name), sizeof reached) = reached;
}

struct map macros_reaching(struct arena *arena, const struct source *source, macro_test *test,
                           const void *context)
{
    struct map reaching = {.arena = arena};
    LIST_EACH (macro, source->macros)
        if (test(macro, context))
            add(&reaching, macro, macro->name);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        LIST_EACH (macro, source->macros) {
            bool is_known = map_has(&reaching, macro->name);
            const char *reached = is_known ? NULL : reached_through(&reaching, macro);
            if (reached)
                add(&reaching, macro, reached);
            has_grown |= reached != NULL;
        }
    }
    return reaching;
}
