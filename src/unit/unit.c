#include "unit/unit.h"

#include "base/file.h"
#include "criteria/finder.h"
#include "select/exclusion.h"
#include "select/rejection.h"
#include "syntax/parse.h"

static bool read_source(struct arena *arena, const char *path, struct source *source, struct error *error)
{
    if (file_size(path) > SOURCE_MOST_BYTES)
        return FAIL(error, "it is larger than %d MiB once preprocessed", SOURCE_MOST_BYTES >> 20);
    struct text text = {.arena = arena_new()};
    bool is_read =
        file_read(path, &text, error) && source_read(arena, text_string(&text), text.length, source, error);
    arena_free(text.arena);
    return is_read;
}

bool unit_label(struct arena *arena, const struct unit_input *input, struct settings *settings,
                struct unit *unit, struct error *error)
{
    *unit = (struct unit){0};
    struct source *source = &unit->source;
    function_list functions = {0};
    if (!read_source(arena, input->preprocessed, source, error) ||
        !dialect_detect(arena, source, input->flags, &unit->dialect, error) ||
        !parse_functions(arena, source, &unit->dialect,
                         exclusion_wanted_headers(arena, source, &settings->allow), &functions, error))
        return false;
    if (input->rejections)
        rejection_apply(arena, source, functions, input->rejections);
    struct originals originals = {.arena = arena, .source = source};
    struct finder_options options = {
        .criteria = settings->criteria,
        .source = source,
        .dialect = &unit->dialect,
        .identity = identity_new(arena, &originals, settings->root),
        .is_excluded = exclusion_find(arena, &originals, functions, &settings->allow, &settings->deny),
    };
    finder_run(arena, &options, functions, &unit->sites, &unit->tally);
    return true;
}
