#include "coverage/record.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct unit_record {
    void *mapping;
    size_t size, site_count, label_count;
    LIST(size_t) site_ends; /* where each site's labels end */
    LIST(size_t) rows;      /* for each label, its row in the coverage */
};

struct record {
    struct arena *arena;
    const char *folder;
    struct coverage *coverage;
    struct map known_files, rows_by_id;
    LIST(struct unit_record) units;
    /* The latest input credited to each site and label. One in a header is in many units, but an input counts
     * once. */
    LIST(size_t) last_reaching, last_covering;
};

struct record *record_open(struct arena *arena, const char *folder, struct coverage *coverage)
{
    struct record *record = ARENA_NEW(arena, struct record);
    *record = (struct record){.arena = arena,
                              .folder = folder,
                              .coverage = coverage,
                              .known_files.arena = arena,
                              .rows_by_id.arena = arena};
    return record;
}

static const char *string_at(struct record *record, const json_t *array, size_t index, const char *if_empty)
{
    const char *string = json_string_value(json_array_get(array, index));
    return string && string[0] ? arena_string(record->arena, string) : if_empty;
}

/* A label in a header may be infeasible in one unit and not in another, where macros differ. */
static size_t add_row(struct record *record, const struct site_row *place, struct site_row **site,
                      const json_t *label)
{
    enum { ID, CRITERION, VARIANT, PREDICATE, VERDICT };
    const char *id = string_at(record, label, ID, "");
    bool always_holds = json_is_true(json_array_get(label, VERDICT));
    size_t *number = map_slot(&record->rows_by_id, id, strlen(id), sizeof *number);
    if (*number > 0) {
        struct label_row *known = &record->coverage->labels.items[*number - 1];
        *site = known->site;
        known->reason = json_is_string(json_array_get(label, VERDICT)) ? known->reason : NULL;
        known->always_holds &= always_holds;
        return *number - 1;
    }
    if (!*site) {
        *site = coverage_add_site(record->arena, record->coverage, *place);
        LIST_PUSH(record->arena, record->last_reaching, 0);
    }
    struct label_row row = {.id = id,
                            .criterion = string_at(record, label, CRITERION, ""),
                            .variant = string_at(record, label, VARIANT, ""),
                            .predicate = string_at(record, label, PREDICATE, ""),
                            .reason = string_at(record, label, VERDICT, NULL),
                            .site = *site,
                            .always_holds = always_holds};
    LIST_PUSH(record->arena, record->coverage->labels, row);
    LIST_PUSH(record->arena, record->last_covering, 0);
    *number = record->coverage->labels.count;
    return *number - 1;
}

static void add_sites(struct record *record, const json_t *sites, struct unit_record *unit)
{
    enum { LINE, FILE_NAME, FUNCTION, EXPRESSION, FIRST_LABEL };
    struct site_row place = {.file = "", .function = ""};
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *site = json_array_get(sites, i);
        place.line = json_integer_value(json_array_get(site, LINE));
        place.file = string_at(record, site, FILE_NAME, place.file);
        place.function = string_at(record, site, FUNCTION, place.function);
        place.expression = string_at(record, site, EXPRESSION, "");
        struct site_row *row = NULL;
        for (size_t j = FIRST_LABEL; j < json_array_size(site); j++) {
            size_t number = add_row(record, &place, &row, json_array_get(site, j));
            LIST_PUSH(record->arena, unit->rows, number);
        }
        LIST_PUSH(record->arena, unit->site_ends, unit->rows.count);
    }
}

static bool read_description(struct record *record, struct unit_record *unit, struct error *error)
{
    size_t start = unit->site_count * sizeof(uint64_t) + unit->label_count;
    json_t *root = json_loadb((const char *)unit->mapping + start, unit->size - start, 0, NULL);
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    if (format == RECORD_FORMAT)
        add_sites(record, json_object_get(root, "sites"), unit);
    json_decref(root);
    if (format > RECORD_FORMAT)
        return FAIL(error,
                    "the program was built by a newer finecov\nupgrade finecov, or build the program again");
    return (unit->site_ends.count == unit->site_count && unit->rows.count == unit->label_count) ||
           FAIL(
               error,
               "the program damaged the record of its labels\nlook for a wild write with -fsanitize=address");
}

/* Sets the counts from the file's name. False if the file is not complete: its writer was killed, or is at
 * work. */
static bool is_complete(const char *path, struct unit_record *unit)
{
    size_t numbers[3] = {0};
    const char *at = strchr(path_name(path), '-');
    for (size_t i = 0; i < COUNT_OF(numbers) && at && *at == '-'; i++) {
        char *end = NULL;
        numbers[i] = (uint32_t)strtoul(at + 1, &end, 10);
        at = end;
    }
    *unit = (struct unit_record){.site_count = numbers[0],
                                 .label_count = numbers[1],
                                 .size = numbers[0] * sizeof(uint64_t) + numbers[1] + numbers[2]};
    return numbers[2] > 0 && file_size(path) == unit->size;
}

static bool add_unit(struct record *record, const char *path, struct error *error)
{
    struct unit_record unit;
    if (map_find(&record->known_files, path, strlen(path)) || !is_complete(path, &unit))
        return true;
    map_slot(&record->known_files, path, strlen(path), 1);
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    unit.mapping = descriptor < 0 ? MAP_FAILED
                                  : mmap(NULL, unit.size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (unit.mapping == MAP_FAILED)
        return FAIL(error, "cannot map %s: %s\nset TMPDIR to a local folder", path, strerror(cause));
    bool is_read = read_description(record, &unit, error);
    LIST_PUSH(record->arena, record->units, unit);
    return is_read;
}

static void credit_site(struct record *record, struct site_row *site, uint64_t runs)
{
    size_t input = record->coverage->inputs.count, *last = &record->last_reaching.items[site->number - 1];
    if (__builtin_add_overflow(site->runs, runs, &site->runs))
        site->runs = INT64_MAX;
    site->reaching_inputs += *last != input;
    *last = input;
}

static void credit_label(struct record *record, size_t number)
{
    size_t input = record->coverage->inputs.count, *last = &record->last_covering.items[number];
    struct label_row *row = &record->coverage->labels.items[number];
    row->covering_inputs += *last != input;
    *last = input;
    if (row->first_input == 0)
        row->first_input = (int64_t)input;
}

static void collect_unit(struct record *record, const struct unit_record *unit)
{
    uint64_t *runs = unit->mapping;
    unsigned char *hits = (unsigned char *)(runs + unit->site_count);
    for (size_t site = 0; site < unit->site_count; site++) {
        if (runs[site] == 0)
            continue;
        const struct site_row *credited = NULL;
        for (size_t label = site > 0 ? unit->site_ends.items[site - 1] : 0;
             label < unit->site_ends.items[site]; label++) {
            struct site_row *row = record->coverage->labels.items[unit->rows.items[label]].site;
            if (row != credited)
                credit_site(record, row, runs[site]);
            credited = row;
            if (hits[label])
                credit_label(record, unit->rows.items[label]);
            hits[label] = 0;
        }
        runs[site] = 0;
    }
}

bool record_collect(struct record *record, struct error *error)
{
    struct arena *scratch = arena_new();
    string_list paths = {0};
    bool is_read = folder_list(scratch, record->folder, &paths, error);
    for (size_t i = 0; i < paths.count && is_read; i++)
        is_read = add_unit(record, paths.items[i], error);
    arena_free(scratch);
    for (size_t i = 0; i < record->units.count && is_read; i++)
        collect_unit(record, &record->units.items[i]);
    return is_read;
}

void record_close(struct record *record)
{
    LIST_EACH (unit, record->units)
        munmap(unit->mapping, unit->size);
}
