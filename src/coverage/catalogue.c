#include "coverage/catalogue.h"

#include "base/file.h"
#include "base/hash.h"
#include "coverage/record.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static uint32_t *row_number(struct catalogue *catalogue, const char *id)
{
    return map_slot(&catalogue->rows_by_id, id, strlen(id), sizeof(uint32_t));
}

struct catalogue catalogue_start(struct arena *arena, struct coverage *coverage)
{
    struct map empty = {.arena = arena};
    struct catalogue catalogue = {arena, coverage, empty, empty, empty, empty};
    for (uint32_t i = 0; i < coverage->labels.count; i++)
        *row_number(&catalogue, coverage->labels.items[i].id) = i + 1;
    LIST_EACH (unit, coverage->units)
        map_add(&catalogue.known_units, unit->name);
    LIST_EACH (source, coverage->sources)
        map_add(&catalogue.known_sources, source->file);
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
                      struct layout *layout)
{
    enum { LINE, FILE_NAME, FUNCTION, EXPRESSION, FIRST_LABEL };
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
        }
        LIST_PUSH(catalogue->arena, layout->site_ends, (uint32_t)layout->rows.count);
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
    add_sites(catalogue, json_object_get(root, "sites"), &renamed, layout);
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
