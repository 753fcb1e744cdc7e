#include "coverage/replay/catalogue.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "coverage/replay/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint32_t *row_number(struct catalogue *catalogue, const char *id)
{
    return map_slot(&catalogue->rows_by_id, id, strlen(id), sizeof(uint32_t));
}

static size_t *function_number(struct catalogue *catalogue, const char *id)
{
    return map_slot(&catalogue->functions_by_id, id, strlen(id), sizeof(size_t));
}

struct catalogue catalogue_start(struct arena *arena, struct coverage *coverage)
{
    struct map empty = {.arena = arena};
    struct catalogue catalogue = {arena, coverage, empty, empty, empty, empty, empty, empty};
    for (uint32_t i = 0; i < coverage->labels.count; i++)
        *row_number(&catalogue, coverage->labels.items[i].id) = i + 1;
    LIST_EACH (unit, coverage->units)
        map_add(&catalogue.known_units, unit->name);
    LIST_EACH (source, coverage->sources)
        map_add(&catalogue.known_sources, source->file);
    for (size_t i = 0; i < coverage->functions.count; i++)
        *function_number(&catalogue, coverage->functions.items[i].id) = i + 1;
    LIST_EACH (file, coverage->unlabelled)
        map_add(&catalogue.known_unlabelled, file->file);
    return catalogue;
}

static const char *string_at(const struct catalogue *catalogue, const json_t *array, size_t index,
                             const char *if_empty)
{
    const char *string = json_string_value(json_array_get(array, index));
    return string && string[0] ? arena_string(catalogue->arena, string) : if_empty;
}

/* A label in a header may be infeasible in one unit and not in another, where macros differ. */
static uint32_t add_row(struct catalogue *catalogue, const struct site_row *place, struct site_row **site,
                        const json_t *label)
{
    enum { ID, CRITERION, VARIANT, PREDICATE, VERDICT };
    struct coverage *coverage = catalogue->coverage;
    const char *id = string_at(catalogue, label, ID, "");
    bool always_holds = json_is_true(json_array_get(label, VERDICT));
    uint32_t *number = row_number(catalogue, id);
    if (*number > 0 && !string_equals(coverage->labels.items[*number - 1].site->file, place->file)) {
        id = string_format(catalogue->arena, "%016" PRIx64,
                           hash_pair(hash_string(id), hash_string(place->file)));
        number = row_number(catalogue, id);
    }
    if (*number > 0) {
        struct label_row *known = &coverage->labels.items[*number - 1];
        *site = known->site;
        known->reason = json_is_string(json_array_get(label, VERDICT)) ? known->reason : NULL;
        known->always_holds &= always_holds;
        return *number - 1;
    }
    if (!*site)
        *site = coverage_add_site(catalogue->arena, coverage, *place);
    struct label_row row = {.id = id,
                            .criterion = string_at(catalogue, label, CRITERION, ""),
                            .variant = string_at(catalogue, label, VARIANT, ""),
                            .predicate = string_at(catalogue, label, PREDICATE, ""),
                            .reason = string_at(catalogue, label, VERDICT, NULL),
                            .site = *site,
                            .always_holds = always_holds};
    LIST_PUSH(catalogue->arena, coverage->labels, row);
    *number = (uint32_t)coverage->labels.count;
    return *number - 1;
}

static void add_sites(struct catalogue *catalogue, const json_t *sites, const struct map *renamed,
                      bool has_closest, struct layout *layout)
{
    enum { LINE, FILE_NAME, FUNCTION, EXPRESSION, FIRST_LABEL };
    enum { OPERANDS = 5 };
    const char *operands = "-";
    struct site_row place = {.file = "", .function = ""};
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *site = json_array_get(sites, i);
        place.line = json_integer_value(json_array_get(site, LINE));
        place.file = string_at(catalogue, site, FILE_NAME, place.file);
        const char *const *path = (const char *const *)map_find(renamed, place.file, strlen(place.file));
        place.file = path ? *path : place.file;
        place.function = string_at(catalogue, site, FUNCTION, place.function);
        place.expression = string_at(catalogue, site, EXPRESSION, "");
        struct site_row *row = NULL;
        for (size_t j = FIRST_LABEL; j < json_array_size(site); j++) {
            uint32_t number = add_row(catalogue, &place, &row, json_array_get(site, j));
            LIST_PUSH(catalogue->arena, layout->rows, number);
            LIST_PUSH(catalogue->arena, layout->sites, row);
            operands = string_at(catalogue, json_array_get(site, j), OPERANDS, operands);
            if (has_closest)
                strings_add(catalogue->arena, &layout->operands, operands);
        }
        LIST_PUSH(catalogue->arena, layout->site_ends, (uint32_t)layout->rows.count);
    }
}

static struct function_row read_function(const struct catalogue *catalogue, const json_t *entry)
{
    struct arena *arena = catalogue->arena;
    const json_t *skipped = json_object_get(entry, "skipped");
    return (struct function_row){
        .symbol = json_text_in(arena, entry, "symbol"),
        .name = json_text_in(arena, entry, "name"),
        .skipped = skipped ? json_as_text(arena, json_deep_copy(skipped), JSON_COMPACT) : "{}",
        .unlabelled = json_text_in(arena, entry, "unlabelled"),
        .body = json_text_in(arena, entry, "body"),
        .line = json_integer_value(json_object_get(entry, "line")),
        .labels = json_integer_value(json_object_get(entry, "labels")),
        .first_counter = catalogue->coverage->counters.count,
        .counter_count = (size_t)json_integer_value(json_object_get(entry, "counters"))};
}

static void add_function(struct catalogue *catalogue, const json_t *entry, const struct map *renamed,
                         struct layout *layout)
{
    struct arena *arena = catalogue->arena;
    struct coverage *coverage = catalogue->coverage;
    const char *id = json_text_in(arena, entry, "id"), *file = json_text_in(arena, entry, "file");
    const char *const *path = file ? (const char *const *)map_find(renamed, file, strlen(file)) : NULL;
    if (!id || !json_is_string(json_object_get(entry, "symbol")) ||
        !json_is_string(json_object_get(entry, "body")))
        return;
    id = path ? string_format(arena, "%s %s", id, *path) : id;
    size_t *number = function_number(catalogue, id);
    if (*number == 0) {
        struct function_row row = read_function(catalogue, entry);
        row.id = id;
        row.file = path ? *path : file ? file : "";
        for (size_t i = 0; i < row.counter_count; i++)
            LIST_PUSH(arena, coverage->counters, (struct counter_row){0});
        LIST_PUSH(arena, coverage->functions, row);
        *number = coverage->functions.count;
    }
    const struct function_row *row = &coverage->functions.items[*number - 1];
    for (size_t i = 0; i < row->counter_count; i++)
        LIST_PUSH(arena, layout->counters, (uint32_t)(row->first_counter + i));
}

static void add_pattern(struct catalogue *catalogue, const json_t *entry)
{
    struct allow_row row = {string_at(catalogue, entry, 0, ""), json_is_true(json_array_get(entry, 1))};
    LIST_EACH (known, catalogue->coverage->allowed) {
        if (string_equals(known->pattern, row.pattern)) {
            known->has_matched |= row.has_matched;
            return;
        }
    }
    LIST_PUSH(catalogue->arena, catalogue->coverage->allowed, row);
}

static void add_outline(struct catalogue *catalogue, const json_t *outline, const struct map *renamed,
                        struct layout *layout)
{
    const json_t *functions = json_object_get(outline, "functions"),
                 *allow = json_object_get(outline, "allow");
    for (size_t i = 0; i < json_array_size(functions); i++)
        add_function(catalogue, json_array_get(functions, i), renamed, layout);
    for (size_t i = 0; i < json_array_size(allow); i++)
        add_pattern(catalogue, json_array_get(allow, i));
    string_list criteria = json_texts_in(catalogue->arena, outline, "criteria");
    LIST_EACH (name, criteria)
        if (!strings_contain(catalogue->coverage->criteria, *name))
            strings_add(catalogue->arena, &catalogue->coverage->criteria, *name);
}

static void add_unlabelled(struct catalogue *catalogue, const json_t *files)
{
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *entry = json_array_get(files, i);
        struct unlabelled_row row = {string_at(catalogue, entry, 0, ""), string_at(catalogue, entry, 1, "")};
        if (map_add(&catalogue->known_unlabelled, row.file))
            LIST_PUSH(catalogue->arena, catalogue->coverage->unlabelled, row);
    }
}

static const char *from_hexadecimal(struct arena *arena, const char *digits)
{
    struct text bytes = {.arena = arena};
    for (; digits[0] && digits[1]; digits += 2)
        text_add_char(&bytes, (char)strtol((char[]){digits[0], digits[1], 0}, NULL, 16));
    return text_string(&bytes);
}

/* Two files that lie under different roots may have one name. The later then goes by its absolute path. */
static void add_source(struct catalogue *catalogue, const json_t *entry, struct map *renamed)
{
    enum { FILE_NAME, PATH, DIGEST };
    struct source_row source = {.file = string_at(catalogue, entry, FILE_NAME, ""),
                                .path =
                                    from_hexadecimal(catalogue->arena, string_at(catalogue, entry, PATH, "")),
                                .digest = strtoull(string_at(catalogue, entry, DIGEST, ""), NULL, 16)};
    if (!map_add(&catalogue->known_sources, source.file)) {
        const struct source_row *known = coverage_source(catalogue->coverage, source.file);
        if (known->digest == source.digest || string_equals(known->path, source.path))
            return;
        *(const char **)map_slot(renamed, source.file, strlen(source.file), sizeof source.path) = source.path;
        source.file = source.path;
        if (!map_add(&catalogue->known_sources, source.file))
            return;
    }
    const char *text = file_is_regular(source.path) ? file_read_or_empty(catalogue->arena, source.path) : "";
    if (text[0] && hash_string(text) == source.digest)
        source.text = text;
    LIST_PUSH(catalogue->arena, catalogue->coverage->sources, source);
}

const struct layout *catalogue_add(struct catalogue *catalogue, const char *name, const char *description,
                                   size_t size, int64_t input, struct error *error)
{
    struct layout *layout = map_find(&catalogue->layouts, name, strlen(name));
    if (layout)
        return layout;
    json_t *root = json_loadb(description, size, 0, NULL);
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    if (format > RECORD_FORMAT) {
        json_decref(root);
        error_set(error, EXIT_FAILED,
                  "the program was built by a newer finecov\nupgrade finecov, or build the program again");
        return NULL;
    }
    layout = map_slot(&catalogue->layouts, name, strlen(name), sizeof *layout);
    struct map renamed = {.arena = catalogue->arena};
    const json_t *sources = json_object_get(root, "sources");
    for (size_t i = 0; i < json_array_size(sources); i++)
        add_source(catalogue, json_array_get(sources, i), &renamed);
    add_sites(catalogue, json_object_get(root, "sites"), &renamed,
              json_is_true(json_object_get(root, "closest")), layout);
    add_outline(catalogue, json_object_get(root, "outline"), &renamed, layout);
    add_unlabelled(catalogue, json_object_get(root, "unlabelled"));
    json_decref(root);
    if (map_add(&catalogue->known_units, name))
        LIST_PUSH(catalogue->arena, catalogue->coverage->units,
                  (struct unit_row){arena_string(catalogue->arena, name), input});
    return layout;
}

bool catalogue_has_loaded(const struct catalogue *catalogue, const char *name)
{
    return map_has(&catalogue->layouts, name);
}
