#include "coverage/advice/gaps.h"

#include "base/json.h"
#include "base/map.h"
#include "label/syntax/skip.h"

#include <string.h>

static enum skip skip_named(const char *name)
{
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
        if (string_equals(skip_name(skip), name))
            return skip;
    return SKIP_CONSTRUCT;
}

/* As labels would name it: below the root of a labelled file, if it is there. */
static const char *short_name(const struct coverage *coverage, const char *path)
{
    LIST_EACH (source, coverage->sources) {
        size_t root = strlen(source->path) - strlen(source->file);
        if (source->file[0] != '/' && string_ends_with(source->path, source->file) &&
            strncmp(path, source->path, root) == 0)
            return path + root;
    }
    return path;
}

/* Returns why the function has no labels, or SKIP_NONE. One with nothing to label is counted by its lines. */
static enum skip reason_of(const struct function_row *function, size_t *skipped_places)
{
    if (function->unlabelled)
        return skip_named(function->unlabelled);
    json_t *skipped = json_loads(function->skipped, 0, NULL);
    enum skip first = SKIP_NONE;
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++) {
        size_t count = (size_t)json_integer_value(json_object_get(skipped, skip_name(skip)));
        if (count > 0 && function->labels == 0 && skip != SKIP_MODE)
            first = first != SKIP_NONE ? first : skip;
        else
            skipped_places[skip] += count;
    }
    json_decref(skipped);
    return first;
}

/* A file of which the lists leave out every function is named once. */
static void add_functions(struct arena *arena, const struct coverage *coverage, struct gaps *gaps)
{
    struct map seen = {.arena = arena}, included_files = {.arena = arena};
    size_t skipped_places[SKIP_COUNT] = {0};
    LIST(struct gap) functions = {0};
    LIST_EACH (function, coverage->functions) {
        if (!function->name || !map_add(&seen, string_format(arena, "%s %s", function->name, function->file)))
            continue;
        enum skip skip = reason_of(function, skipped_places);
        if (skip != SKIP_EXCLUDED)
            map_add(&included_files, function->file);
        if (skip != SKIP_NONE)
            LIST_PUSH(arena, functions,
                      (struct gap){function->file, function->name, function->line, skip_name(skip),
                                   skip_meaning(skip)});
    }
    LIST_EACH (gap, functions)
        if (!map_has(&included_files, gap->file) && map_add(&seen, gap->file))
            LIST_PUSH(arena, gaps->unlabelled, (struct gap){gap->file, NULL, 0, gap->reason, gap->meaning});
    LIST_EACH (gap, functions)
        if (map_has(&included_files, gap->file))
            LIST_PUSH(arena, gaps->unlabelled, *gap);
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
        if (skipped_places[skip] > 0)
            LIST_PUSH(arena, gaps->skipped,
                      (struct skipped_places){skip_name(skip), skip_meaning(skip), skipped_places[skip]});
}

static bool lacks_outline(struct arena *arena, const struct coverage *coverage)
{
    struct map names = {.arena = arena};
    LIST_EACH (function, coverage->functions)
        if (function->name)
            map_add(&names, function->name);
    LIST_EACH (site, coverage->sites)
        if (!map_has(&names, (*site)->function))
            return true;
    return false;
}

struct gaps gaps_find(struct arena *arena, const struct coverage *coverage)
{
    struct gaps gaps = {.lacks_outline = lacks_outline(arena, coverage)};
    LIST_EACH (file, coverage->unlabelled)
        LIST_PUSH(arena, gaps.unlabelled,
                  (struct gap){short_name(coverage, file->file), NULL, 0, "file", file->reason});
    add_functions(arena, coverage, &gaps);
    LIST_EACH (pattern, coverage->allowed)
        if (!pattern->has_matched)
            strings_add(arena, &gaps.unmatched, pattern->pattern);
    if (gaps.lacks_outline)
        strings_add(
            arena, &gaps.unmeasured,
            "Blockers, the lines that have no labels, and the list of code without labels need a new "
            "measurement: an older finecov built this program. Build it again, and run `finecov cover`.");
    bool has_misses = false;
    LIST_EACH (label, coverage->labels)
        has_misses |= coverage_status(coverage, label) == STATUS_UNCOVERED;
    if (has_misses && !coverage_has_distances(coverage))
        strings_add(arena, &gaps.unmeasured,
                    "Distances and values need a new measurement: build with FINECOV_MODE=search, and run "
                    "`finecov cover` on that.");
    return gaps;
}

const char *gap_words(struct arena *arena, const struct gap *gap)
{
    return gap->function ? string_format(arena, "%s in %s:%lld: %s", gap->function, gap->file,
                                         (long long)gap->line, gap->meaning)
                         : string_format(arena, "%s: %s", gap->file, gap->meaning);
}

const char *gaps_words_for_unmatched(struct arena *arena, const char *pattern)
{
    return string_format(arena, "'%s' in FINECOV_ALLOW matches nothing in this program; check its spelling",
                         pattern);
}
