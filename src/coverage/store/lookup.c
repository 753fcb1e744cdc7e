#include "coverage/store/lookup.h"

#include "coverage/store/database.h"

#include <inttypes.h>
#include <stdio.h>

struct lookup {
    struct arena *arena;
    const char *path;
    sqlite3 *database;
    sqlite3_stmt *by_id;
    bool is_damaged;
};

struct lookup *lookup_open(struct arena *arena, const char *path, struct error *error)
{
    struct lookup *lookup = ARENA_NEW(arena, struct lookup);
    *lookup = (struct lookup){.arena = arena, .path = path};
    if (!database_open(arena, path, database_cure, &lookup->database, error)) {
        sqlite3_close(lookup->database);
        return NULL;
    }
    lookup->by_id = database_prepare(
        lookup->database,
        "SELECT covering_inputs, runs, site FROM labels JOIN sites ON site = number WHERE id = ?");
    return lookup;
}

static bool has_row(struct lookup *lookup, sqlite3_stmt *statement)
{
    int step = statement ? sqlite3_step(statement) : SQLITE_ERROR;
    lookup->is_damaged |= step != SQLITE_ROW && step != SQLITE_DONE;
    return step == SQLITE_ROW;
}

size_t lookup_input_count(struct lookup *lookup)
{
    int64_t count = database_number(lookup->database, "SELECT count(*) FROM inputs");
    lookup->is_damaged |= count < 0;
    return count < 0 ? 0 : (size_t)count;
}

/* Records and files of format 1 do not name them, but their labels show which were in use. */
string_list lookup_criteria(struct lookup *lookup)
{
    bool are_named = database_number(lookup->database, "SELECT count(*) FROM criteria") > 0;
    sqlite3_stmt *rows = database_prepare(
        lookup->database, are_named ? "SELECT name FROM criteria" : "SELECT DISTINCT criterion FROM labels");
    string_list names = {0};
    while (has_row(lookup, rows))
        if (sqlite3_column_text(rows, 0))
            strings_add(lookup->arena, &names,
                        arena_string(lookup->arena, (const char *)sqlite3_column_text(rows, 0)));
    sqlite3_finalize(rows);
    return names;
}

site_load_list lookup_loads(struct lookup *lookup)
{
    site_load_list loads = {0};
    sqlite3_stmt *rows =
        database_prepare(lookup->database, "SELECT runs, fewest_covering, number FROM sites WHERE runs > 0");
    while (has_row(lookup, rows))
        LIST_PUSH(lookup->arena, loads,
                  (struct site_load){sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 2),
                                     sqlite3_column_type(rows, 1) == SQLITE_NULL
                                         ? INT64_MAX
                                         : sqlite3_column_int64(rows, 1)});
    sqlite3_finalize(rows);
    return loads;
}

bool lookup_label(struct lookup *lookup, uint64_t id, struct label_counts *counts)
{
    char digits[sizeof id * 2 + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, id);
    sqlite3_reset(lookup->by_id);
    if (lookup->by_id)
        sqlite3_bind_text(lookup->by_id, 1, digits, -1, SQLITE_STATIC);
    if (!has_row(lookup, lookup->by_id))
        return false;
    *counts =
        (struct label_counts){sqlite3_column_int64(lookup->by_id, 0), sqlite3_column_int64(lookup->by_id, 1),
                              sqlite3_column_int64(lookup->by_id, 2)};
    return true;
}

bool lookup_close(struct lookup *lookup, struct error *error)
{
    sqlite3_finalize(lookup->by_id);
    sqlite3_close(lookup->database);
    return !lookup->is_damaged || FAIL(error, "%s is damaged\n%s", lookup->path, database_cure);
}
