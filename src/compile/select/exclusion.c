#include "compile/select/exclusion.h"

#include "base/path.h"
#include "label/syntax/macros.h"

struct marker {
    struct arena *arena;
    struct originals *originals;
    const struct source *source;
    struct patterns *patterns;
    bool *is_marked;   /* for each token */
    struct map macros; /* those that match, or that use one that does: each to the name that matches */
};

/* What the list says of one file. */
struct file_marks {
    bool is_known, is_whole;
    uint32_t line_count;
    bool *is_line_marked;
};

static void mark(struct marker *marker, struct span span)
{
    for (uint32_t i = span.first; i < span.end; i++)
        marker->is_marked[i] = true;
}

/* A probe that notes no match: a macro has matched only once it is used. */
static bool would_match(const struct macro *macro, const void *context)
{
    const struct patterns *patterns = context;
    LIST_EACH (pattern, patterns->list) {
        struct pattern copy = *pattern;
        if (patterns_match(&(struct patterns){.list = {.items = &copy, .count = 1}}, PATTERN_MACRO,
                           macro->name))
            return true;
    }
    return false;
}

static void find_invocations(struct marker *marker, uint32_t file, struct file_marks *marks)
{
    const struct original *original = original_of(marker->originals, file);
    if (original->tokens.count == 0)
        return;
    const struct token *tokens = original->tokens.items;
    marks->line_count = tokens[original->tokens.count - 1].line + 1;
    marks->is_line_marked = ARENA_ARRAY(marker->arena, bool, marks->line_count);
    for (size_t i = 0; i < original->tokens.count; i++) {
        const char *name = macros_reached_by(&marker->macros, original->text, &tokens[i]);
        if (!name || !patterns_match(marker->patterns, PATTERN_MACRO, name))
            continue;
        for (uint32_t line = tokens[i].line, last = tokens[original_invocation_end(original, i)].line;
             line <= last; line++)
            marks->is_line_marked[line] = true;
    }
}

static void mark_places(struct marker *marker, struct span span, struct file_marks *files)
{
    for (uint32_t i = span.first; i < span.end; i++) {
        const struct token *token = &marker->source->tokens.items[i];
        struct file_marks *marks = &files[token->file];
        if (!marks->is_known) {
            const char *name = marker->source->files.items[token->file].name;
            marks->is_known = true;
            marks->is_whole = patterns_match(marker->patterns, PATTERN_SOURCE, name);
            marks->is_whole |=
                patterns_match(marker->patterns, PATTERN_SOURCE, path_absolute(marker->arena, name));
            if (marker->macros.entries)
                find_invocations(marker, token->file, marks);
        }
        marker->is_marked[i] |=
            marks->is_whole || (token->line < marks->line_count && marks->is_line_marked[token->line]);
    }
}

static void mark_calls(struct marker *marker, const struct node *node)
{
    if (node->kind == NODE_CALL) {
        const struct node *callee = node_without_parentheses(node->children[0]);
        if (callee->kind == NODE_FUNCTION && patterns_match(marker->patterns, PATTERN_CALL, callee->name))
            mark(marker, (struct span){node->children[0]->span.end, node->span.end});
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        mark_calls(marker, node->children[i]);
}

static bool *find_marks(struct arena *arena, struct originals *originals, function_list functions,
                        struct patterns *patterns)
{
    const struct source *source = originals->source;
    struct marker marker = {.arena = arena,
                            .originals = originals,
                            .source = source,
                            .patterns = patterns,
                            .is_marked = ARENA_ARRAY(arena, bool, source->tokens.count + 1),
                            .macros.arena = arena};
    struct file_marks *files = ARENA_ARRAY(arena, struct file_marks, source->files.count);
    if (patterns_have(patterns, PATTERN_MACRO))
        marker.macros = macros_reaching(arena, source, would_match, patterns);
    LIST_EACH (function, functions) {
        if (patterns_match(patterns, PATTERN_FUNCTION, function->name))
            mark(&marker, function->span);
        mark_places(&marker, function->span, files);
        mark_calls(&marker, function->body);
    }
    return marker.is_marked;
}

const bool *exclusion_wanted_headers(struct arena *arena, const struct source *source,
                                     const struct patterns *allow)
{
    bool *is_wanted = ARENA_ARRAY(arena, bool, source->files.count);
    for (size_t i = 0; i < source->files.count && allow->path; i++) {
        const struct source_file *file = &source->files.items[i];
        is_wanted[i] = file->is_system && (patterns_name_header(allow, file->name) ||
                                           patterns_name_header(allow, path_absolute(arena, file->name)));
    }
    return is_wanted;
}

const bool *exclusion_find(struct arena *arena, struct originals *originals, function_list functions,
                           struct patterns *allow, struct patterns *deny)
{
    if (!allow->path && !deny->path)
        return NULL;
    bool *is_excluded = find_marks(arena, originals, functions, deny);
    const bool *is_allowed = find_marks(arena, originals, functions, allow);
    for (size_t i = 0; i < originals->source->tokens.count && allow->path; i++)
        is_excluded[i] |= !is_allowed[i];
    return is_excluded;
}
