#include "coverage/store/store.h"

#include "base/file.h"
#include "base/path.h"
#include "coverage/store/database.h"

#include <unistd.h>

static const char schema[] =
    "CREATE TABLE run (program TEXT NOT NULL, build INTEGER NOT NULL, timeout_ms INTEGER NOT NULL,"
    " epoch_ms INTEGER NOT NULL);"
    "CREATE TABLE units (name TEXT NOT NULL, first_input INTEGER NOT NULL REFERENCES inputs);"
    "CREATE TABLE sources (file TEXT NOT NULL, path TEXT NOT NULL, text TEXT, digest INTEGER NOT NULL);"
    "CREATE TABLE inputs (number INTEGER PRIMARY KEY, path TEXT NOT NULL, outcome TEXT NOT NULL,"
    " digest INTEGER NOT NULL, size INTEGER NOT NULL, found_ms INTEGER, bytes BLOB);"
    "CREATE TABLE sites (number INTEGER PRIMARY KEY, file TEXT NOT NULL, function TEXT NOT NULL,"
    " expression TEXT NOT NULL, line INTEGER NOT NULL, reaching_inputs INTEGER NOT NULL,"
    " runs INTEGER NOT NULL, fewest_covering INTEGER);"
    "CREATE TABLE labels (id TEXT NOT NULL UNIQUE, criterion TEXT NOT NULL, variant TEXT NOT NULL,"
    " predicate TEXT NOT NULL, reason TEXT, site INTEGER NOT NULL REFERENCES sites,"
    " always_holds INTEGER NOT NULL, covering_inputs INTEGER NOT NULL, first_input INTEGER REFERENCES "
    "inputs);"
    "CREATE TABLE closest (label TEXT NOT NULL UNIQUE REFERENCES labels (id), operands TEXT NOT NULL, path "
    "TEXT,"
    " input INTEGER REFERENCES inputs, distance INTEGER NOT NULL, farthest INTEGER NOT NULL,"
    " ties INTEGER NOT NULL, tried_ms INTEGER NOT NULL, value1 INTEGER NOT NULL, value2 INTEGER NOT NULL,"
    " value3 INTEGER NOT NULL, least1 INTEGER NOT NULL, greatest1 INTEGER NOT NULL, least2 INTEGER NOT NULL,"
    " greatest2 INTEGER NOT NULL, bytes1 BLOB, bytes2 BLOB);"
    "CREATE TABLE functions (id TEXT NOT NULL, symbol TEXT NOT NULL, name TEXT, file TEXT NOT NULL,"
    " skipped TEXT NOT NULL, unlabelled TEXT, body TEXT NOT NULL, line INTEGER NOT NULL,"
    " labels INTEGER NOT NULL, counters INTEGER NOT NULL);"
    "CREATE TABLE counters (inputs INTEGER NOT NULL);"
    "CREATE TABLE unlabelled (file TEXT NOT NULL, reason TEXT NOT NULL);"
    "CREATE TABLE allowed (pattern TEXT NOT NULL, has_matched INTEGER NOT NULL);"
    "CREATE TABLE criteria (name TEXT NOT NULL);";

/* So that a frontier build reads only the sites that ran. */
static const char indexes[] = "CREATE INDEX loads ON sites (runs, fewest_covering) WHERE runs > 0;";

static bool insert(sqlite3_stmt *statement, const char *const *strings, size_t string_count,
                   const int64_t *numbers, size_t number_count)
{
    int column = 1;
    for (size_t i = 0; i < string_count; i++)
        sqlite3_bind_text(statement, column++, strings[i], -1, SQLITE_STATIC);
    for (size_t i = 0; i < number_count; i++)
        sqlite3_bind_int64(statement, column++, numbers[i]);
    return sqlite3_step(statement) == SQLITE_DONE && sqlite3_reset(statement) == SQLITE_OK;
}

static bool fill_run(sqlite3_stmt *statement, const struct coverage *coverage)
{
    return insert(statement, &coverage->program, 1,
                  (int64_t[]){(int64_t)coverage->build, coverage->timeout_ms, coverage->epoch_ms}, 3);
}

static bool fill_units(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (unit, coverage->units)
        is_filled = is_filled && insert(statement, &unit->name, 1, &unit->first_input, 1);
    return is_filled;
}

static bool fill_sources(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (source, coverage->sources)
        is_filled = is_filled && insert(statement, (const char *[]){source->file, source->path, source->text},
                                        3, &(int64_t){(int64_t)source->digest}, 1);
    return is_filled;
}

static bool fill_inputs(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (input, coverage->inputs) {
        const char *strings[] = {input->path, input_outcome_name(input->outcome)};
        int64_t numbers[] = {(int64_t)input->digest, input->size,
                             input->found_ms == FOUND_UNKNOWN ? -1 : input->found_ms};
        sqlite3_bind_blob64(statement, COUNT_OF(strings) + COUNT_OF(numbers) + 1, input->bytes,
                            (sqlite3_uint64)input->size, SQLITE_STATIC);
        is_filled = is_filled && insert(statement, strings, COUNT_OF(strings), numbers, COUNT_OF(numbers));
    }
    return is_filled;
}

static bool fill_sites(sqlite3_stmt *statement, const struct coverage *coverage)
{
    struct arena *scratch = arena_new();
    int64_t *fewest = ARENA_ARRAY(scratch, int64_t, coverage->sites.count);
    for (size_t i = 0; i < coverage->sites.count; i++)
        fewest[i] = -1;
    LIST_EACH (label, coverage->labels) {
        int64_t *known = &fewest[label->site->number - 1];
        if (!label->reason && !label->always_holds && (*known < 0 || label->covering_inputs < *known))
            *known = label->covering_inputs;
    }
    bool is_filled = true;
    for (size_t i = 0; i < coverage->sites.count && is_filled; i++) {
        const struct site_row *site = coverage->sites.items[i];
        const char *strings[] = {site->file, site->function, site->expression};
        int64_t numbers[] = {site->line, site->reaching_inputs, site->runs, fewest[i]};
        is_filled = insert(statement, strings, COUNT_OF(strings), numbers, COUNT_OF(numbers));
    }
    arena_free(scratch);
    return is_filled;
}

static bool fill_labels(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (row, coverage->labels) {
        const char *strings[] = {row->id, row->criterion, row->variant, row->predicate, row->reason};
        int64_t numbers[] = {row->site->number, row->always_holds, row->covering_inputs, row->first_input};
        is_filled = is_filled && insert(statement, strings, COUNT_OF(strings), numbers, COUNT_OF(numbers));
    }
    return is_filled;
}

static bool fill_closest(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (label, coverage->labels) {
        const struct closest_row *row = label->closest;
        if (!row)
            continue;
        const char *strings[] = {label->id, row->operands, row->path};
        int64_t numbers[] = {row->input,        (int64_t)row->distance, (int64_t)row->farthest,
                             row->ties,         row->tried_ms,          row->values[0],
                             row->values[1],    row->values[2],         row->ranges[0][0],
                             row->ranges[0][1], row->ranges[1][0],      row->ranges[1][1]};
        for (int i = 0; i < 2; i++)
            sqlite3_bind_blob(statement, (int)(COUNT_OF(strings) + COUNT_OF(numbers)) + 1 + i,
                              closest_has_bytes(row->operands) ? row->bytes[i] : NULL,
                              closest_has_bytes(row->operands) ? (int)row->values[i + 1] : 0, SQLITE_STATIC);
        is_filled = is_filled && insert(statement, strings, COUNT_OF(strings), numbers, COUNT_OF(numbers));
    }
    return is_filled;
}

static bool fill_functions(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (row, coverage->functions) {
        const char *strings[] = {row->id,      row->symbol,     row->name, row->file,
                                 row->skipped, row->unlabelled, row->body};
        int64_t numbers[] = {row->line, row->labels, (int64_t)row->counter_count};
        is_filled = is_filled && insert(statement, strings, COUNT_OF(strings), numbers, COUNT_OF(numbers));
    }
    return is_filled;
}

static bool fill_counters(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (row, coverage->counters)
        is_filled = is_filled && insert(statement, NULL, 0, &row->inputs, 1);
    return is_filled;
}

static bool fill_unlabelled(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (row, coverage->unlabelled)
        is_filled = is_filled && insert(statement, (const char *[]){row->file, row->reason}, 2, NULL, 0);
    return is_filled;
}

static bool fill_allowed(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (row, coverage->allowed)
        is_filled = is_filled && insert(statement, &row->pattern, 1, &(int64_t){row->has_matched}, 1);
    return is_filled;
}

static bool fill_criteria(sqlite3_stmt *statement, const struct coverage *coverage)
{
    bool is_filled = true;
    LIST_EACH (name, coverage->criteria)
        is_filled = is_filled && insert(statement, name, 1, NULL, 0);
    return is_filled;
}

static const struct {
    const char *sql;
    bool (*fill)(sqlite3_stmt *statement, const struct coverage *coverage);
} tables[] = {
    {"INSERT INTO run VALUES (?, ?, ?, ?)", fill_run},
    {"INSERT INTO units VALUES (?, ?)", fill_units},
    {"INSERT INTO sources VALUES (?, ?, ?, ?)", fill_sources},
    {"INSERT INTO inputs VALUES (NULL, ?, ?, ?, ?, nullif(?, -1), ?)", fill_inputs},
    {"INSERT INTO sites VALUES (NULL, ?, ?, ?, ?, ?, ?, nullif(?, -1))", fill_sites},
    {"INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0))", fill_labels},
    {"INSERT INTO closest VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
     fill_closest},
    {"INSERT INTO functions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", fill_functions},
    {"INSERT INTO counters VALUES (?)", fill_counters},
    {"INSERT INTO unlabelled VALUES (?, ?)", fill_unlabelled},
    {"INSERT INTO allowed VALUES (?, ?)", fill_allowed},
    {"INSERT INTO criteria VALUES (?)", fill_criteria},
};

static bool fill(sqlite3 *database, const struct coverage *coverage)
{
    char *start = sqlite3_mprintf("PRAGMA application_id = %d; PRAGMA user_version = %d; BEGIN; %s",
                                  DATABASE_APPLICATION_ID, DATABASE_FORMAT, schema);
    bool is_filled = start && sqlite3_exec(database, start, NULL, NULL, NULL) == SQLITE_OK;
    sqlite3_free(start);
    for (size_t i = 0; i < COUNT_OF(tables) && is_filled; i++) {
        sqlite3_stmt *statement = database_prepare(database, tables[i].sql);
        is_filled = statement && tables[i].fill(statement, coverage);
        sqlite3_finalize(statement);
    }
    return is_filled && sqlite3_exec(database, indexes, NULL, NULL, NULL) == SQLITE_OK &&
           sqlite3_exec(database, "COMMIT", NULL, NULL, NULL) == SQLITE_OK;
}

/* The database is made in memory, so that it reaches the disk like any other file of ours: whole or not at
 * all. */
bool store_write(const char *path, const struct coverage *coverage, struct error *error)
{
    sqlite3 *database = NULL;
    sqlite3_int64 size = 0;
    unsigned char *bytes = NULL;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK && fill(database, coverage))
        bytes = sqlite3_serialize(database, "main", &size, 0);
    bool is_written = bytes ? file_write_durably(path, (const char *)bytes, (size_t)size, error)
                            : FAIL(error, "cannot make %s: %s", path, sqlite3_errmsg(database));
    sqlite3_free(bytes);
    sqlite3_close(database);
    return is_written;
}

bool store_check_target(struct arena *arena, const char *path, struct error *error)
{
    if (access(path_folder(arena, path), W_OK) != 0)
        return FAIL(error, "cannot write %s\ncheck that its folder exists and is writable", path);
    if (!file_exists(path) || (file_is_regular(path) && file_size(path) == 0))
        return true;
    sqlite3 *database = NULL;
    bool is_ours = database_open(arena, path, "it is left as it is; give -o another name", &database, error);
    sqlite3_close(database);
    return is_ours;
}

bool store_keep_old(struct arena *arena, const char *path, struct error *error)
{
    const char *old = string_format(arena, "%s.old", path);
    return store_check_target(arena, old, error) && file_copy(path, old, error);
}
