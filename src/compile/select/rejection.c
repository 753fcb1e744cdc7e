#include "compile/select/rejection.h"

#include <stdlib.h>
#include <string.h>

static void reject_at(const struct source *source, function_list functions, const char *message)
{
    LIST_EACH (function, functions) {
        const struct token *first = &source->tokens.items[function->span.first];
        const struct token *last = &source->tokens.items[function->span.end - 1];
        const char *file = source->files.items[last->file].name;
        if (!string_starts_with(message, file) || message[strlen(file)] != ':')
            continue;
        unsigned long line = strtoul(message + strlen(file) + 1, NULL, 10);
        if (line >= first->line && line <= last->line)
            function->body->skip_reason = SKIP_REJECTED;
    }
}

void rejection_apply(struct arena *arena, const struct source *source, function_list functions,
                     const char *messages)
{
    /* Warnings are off, so every message that has a place is an error or explains one. */
    char *rest = arena_string(arena, messages);
    for (const char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n"))
        if (!strstr(line, ": note: "))
            reject_at(source, functions, line);
}
