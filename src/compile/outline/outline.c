#include "compile/outline/outliner.h"

#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

void outliner_append(json_t *object, const char *key, json_t *value)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), value);
}

static const char *file_of(const struct outliner *outliner, uint32_t token)
{
    return identity_path(outliner->input->identity, outliner->input->source->tokens.items[token].file);
}

const char *outliner_file(struct outliner *outliner, uint32_t token)
{
    const char **name = &outliner->outline->file_names[outliner->input->source->tokens.items[token].file];
    *name = file_of(outliner, token);
    return *name;
}

const struct known_global *outliner_global(const struct outliner *outliner, uint32_t token)
{
    const struct source *source = outliner->input->source;
    const struct token *word = &source->tokens.items[token];
    bool is_member = source_token_is(source, token - 1, ".") ||
                     (source_token_is(source, token - 1, ">") && source_token_is(source, token - 2, "-"));
    return word->kind == TOKEN_WORD && !is_member
               ? map_find(&outliner->globals, source->text.bytes + word->offset, word->length)
               : NULL;
}

void outliner_add_names(const struct outliner *outliner, struct span span, json_t *block)
{
    /* Looking further back for an equal name would take quadratic time in a large table. */
    enum { REMEMBERED = 16 };
    for (uint32_t i = span.first; i < span.end; i++) {
        const struct known_global *global = outliner_global(outliner, i);
        if (!global)
            continue;
        bool is_call = global->is_function && source_token_is(outliner->input->source, i + 1, "(");
        const char *key = is_call ? "calls" : "mentions";
        const json_t *known = json_object_get(block, key);
        json_t *symbol = json_of_text(global->symbol);
        bool is_new = true;
        for (size_t back = 1; back <= json_array_size(known) && back <= REMEMBERED; back++)
            is_new &= !json_equal(json_array_get(known, json_array_size(known) - back), symbol);
        if (is_new)
            outliner_append(block, key, json_incref(symbol));
        json_decref(symbol);
    }
}

static const char *symbol_of(const struct outliner *outliner, const struct global *global)
{
    return global->is_private ? string_format(outliner->arena, "%s %s", global->name,
                                              file_of(outliner, global->span.end - 1))
                              : global->name;
}

/* A static one goes by the file of its definition, which is its last declaration as a rule. */
static void know_globals(struct outliner *outliner)
{
    LIST_EACH (global, outliner->input->globals) {
        struct known_global *known =
            map_slot(&outliner->globals, global->name, strlen(global->name), sizeof *known);
        if (!known->symbol || global->is_definition)
            *known = (struct known_global){symbol_of(outliner, global), global->is_function};
    }
}

static const char *symbol_named(const struct outliner *outliner, const char *name)
{
    const struct known_global *known = map_find(&outliner->globals, name, strlen(name));
    return known ? known->symbol : name;
}

/* Takes `body`. Units that compile a function alike give it one id, and share its counts. */
static json_t *describe(const struct outliner *outliner, const char *name, uint32_t last_token, json_t *body)
{
    const char *text = json_as_text(outliner->scratch, body, JSON_COMPACT),
               *symbol = symbol_named(outliner, name);
    uint64_t id = hash_pair(hash_pair(hash_string(symbol), hash_string(file_of(outliner, last_token))),
                            hash_string(text));
    return json_pack("{so so ss}", "id", json_sprintf("%016" PRIx64, id), "symbol", json_of_text(symbol),
                     "body", text);
}

/* All that is known of code without counters is what it names. */
static json_t *body_of_names(const struct outliner *outliner, struct span span)
{
    json_t *block = json_pack("{sb sb}", "uncounted", true, "returns", true);
    outliner_add_names(outliner, span, block);
    return json_pack("{s[o]}", "blocks", block);
}

static json_t *body_of_blocks(struct outliner *outliner, site_list sites)
{
    const struct function *function = outliner->function;
    outliner->site_at = ARENA_ARRAY(outliner->scratch, const struct site *, function->node_count);
    outliner->last_values = ARENA_ARRAY(outliner->scratch, const struct node *, function->local_count);
    LIST_EACH (site, sites) {
        const struct site **slot = &outliner->site_at[(*site)->node->number];
        if ((*site)->capture == CAPTURE_DECISION || ((*site)->capture == CAPTURE_VALUE && !*slot))
            *slot = *site;
    }
    outliner->blocks = json_array();
    outliner->decisions = json_array();
    outliner_walk(outliner);
    return json_pack("{so so}", "blocks", outliner->blocks, "decisions", outliner->decisions);
}

/* Where the function's name is, which may be lines below its type. */
static uint32_t name_token(const struct source *source, const struct function *function)
{
    for (uint32_t i = function->span.first; i < function->body->span.first; i++)
        if (source_token_is(source, i, function->name))
            return i;
    return function->body->span.first;
}

static json_t *describe_function(struct outliner *outliner, const struct function *function, site_list sites)
{
    const struct outline_input *input = outliner->input;
    uint32_t name = name_token(input->source, function);
    enum skip skip_reason = input->is_excluded && input->is_excluded[name] && sites.count == 0
                                ? SKIP_EXCLUDED
                                : function->body->skip_reason;
    size_t first_counter = outliner->outline->counters.count;
    outliner->function = function;
    outliner->file = input->source->tokens.items[name].file;
    json_t *entry = describe(outliner, function->name, name,
                             skip_reason == SKIP_NONE ? body_of_blocks(outliner, sites)
                                                      : body_of_names(outliner, function->body->span));
    const struct criterion_tally *tally = &input->function_tallies[function - input->functions.items];
    json_object_update_new(
        entry, json_pack("{so so sI sI sI so ss*}", "name", json_of_text(function->name), "file",
                         json_of_text(skip_reason == SKIP_NONE ? outliner_file(outliner, name)
                                                               : file_of(outliner, name)),
                         "line", (json_int_t)input->source->tokens.items[name].line, "counters",
                         (json_int_t)(outliner->outline->counters.count - first_counter), "labels",
                         (json_int_t)tally->labels, "skipped", tally_skipped_json(tally), "unlabelled",
                         skip_reason == SKIP_NONE ? NULL : skip_name(skip_reason)));
    return entry;
}

static void add_functions(struct outliner *outliner, json_t *entries)
{
    site_list all = outliner->input->sites;
    size_t end = 0;
    LIST_EACH (function, outliner->input->functions) {
        size_t first = end;
        while (end < all.count && all.items[end]->function == function)
            end++;
        outliner->scratch = arena_new();
        site_list sites = {first < end ? all.items + first : NULL, end - first, 0};
        json_array_append_new(entries, describe_function(outliner, function, sites));
        arena_free(outliner->scratch);
    }
}

static void add_variables(struct outliner *outliner, json_t *entries)
{
    const struct source *source = outliner->input->source;
    outliner->scratch = arena_new();
    LIST_EACH (global, outliner->input->globals) {
        struct span value = global->span;
        while (!global->is_function && value.first < value.end && !source_token_is(source, value.first, "="))
            value.first++;
        if (global->is_function || value.first == value.end)
            continue;
        json_t *body = body_of_names(outliner, value);
        if (json_object_get(json_array_get(json_object_get(body, "blocks"), 0), "mentions"))
            json_array_append_new(entries, describe(outliner, global->name, value.first, json_incref(body)));
        json_decref(body);
    }
    arena_free(outliner->scratch);
}

struct outline outline_make(struct arena *arena, const struct outline_input *input)
{
    struct outline outline = {.file_names = ARENA_ARRAY(arena, const char *, input->source->files.count)};
    struct outliner outliner = {.arena = arena, .input = input, .outline = &outline, .globals.arena = arena};
    json_t *root = json_pack("{s[] s[] s[]}", "functions", "criteria", "allow");
    know_globals(&outliner);
    add_functions(&outliner, json_object_get(root, "functions"));
    add_variables(&outliner, json_object_get(root, "functions"));
    LIST_EACH (site, input->sites)
        outliner_file(&outliner, site_anchor((*site)->node, (*site)->capture));
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        if (criteria_has(input->criteria, criterion))
            outliner_append(root, "criteria", json_string(criterion_name(criterion)));
    LIST_EACH (pattern, input->allow->list)
        outliner_append(root, "allow",
                        json_pack("[ob]", json_of_text(pattern->written), pattern->has_matched));
    outline.has_definitions = json_array_size(json_object_get(root, "functions")) > 0;
    outline.json = json_as_text(arena, root, JSON_COMPACT);
    return outline;
}
