#include "coverage/store.h"

#include "coverage/database.h"

/* Reads a row's columns from left to right. */
struct row {
    struct arena *arena;
    sqlite3_stmt *statement;
    int column;
};

static const char *next_string_or_null(struct row *row)
{
    const unsigned char *text = sqlite3_column_text(row->statement, row->column++);
    return text ? arena_string(row->arena, (const char *)text) : NULL;
}

static const char *next_string(struct row *row)
{
    const char *string = next_string_or_null(row);
    return string ? string : "";
}

static int64_t next_number(struct row *row)
{
    return sqlite3_column_int64(row->statement, row->column++);
}

/* Each of these returns false for a row that cannot be. */

static bool read_run(struct row *row, struct coverage *coverage)
{
    coverage->program = next_string(row);
    coverage->build = (uint64_t)next_number(row);
    coverage->timeout_ms = next_number(row);
    coverage->epoch_ms = next_number(row);
    return true;
}

static bool read_unit(struct row *row, struct coverage *coverage)
{
    struct unit_row unit = {.name = next_string(row)};
    unit.first_input = next_number(row);
    LIST_PUSH(row->arena, coverage->units, unit);
    return (uint64_t)unit.first_input - 1 < coverage->inputs.count;
}

static bool read_source(struct row *row, struct coverage *coverage)
{
    struct source_row source = {.file = next_string(row)};
    source.path = next_string(row);
    source.text = next_string_or_null(row);
    source.digest = (uint64_t)next_number(row);
    LIST_PUSH(row->arena, coverage->sources, source);
    return true;
}

static bool read_input(struct row *row, struct coverage *coverage)
{
    struct input_row input = {.path = next_string(row)};
    const char *name = next_string(row);
    while (input.outcome < INPUT_OUTCOME_COUNT && !string_equals(name, input_outcome_name(input.outcome)))
        input.outcome++;
    input.digest = (uint64_t)next_number(row);
    input.size = next_number(row);
    input.found_ms = next_number(row);
    input.found_ms = input.found_ms < 0 ? FOUND_UNKNOWN : input.found_ms;
    if (sqlite3_column_type(row->statement, row->column) == SQLITE_BLOB) {
        const char *bytes = sqlite3_column_blob(row->statement, row->column);
        input.size = sqlite3_column_bytes(row->statement, row->column);
        input.bytes = arena_copy(row->arena, bytes, (size_t)input.size);
    }
    LIST_PUSH(row->arena, coverage->inputs, input);
    return input.outcome < INPUT_OUTCOME_COUNT;
}

static bool read_site(struct row *row, struct coverage *coverage)
{
    struct site_row *site = coverage_add_site(row->arena, coverage, (struct site_row){0});
    site->file = next_string(row);
    site->function = next_string(row);
    site->expression = next_string(row);
    site->line = next_number(row);
    site->reaching_inputs = next_number(row);
    site->runs = next_number(row);
    return site->number == next_number(row);
}

static bool read_label(struct row *row, struct coverage *coverage)
{
    struct label_row label = {.id = next_string(row)};
    label.criterion = next_string(row);
    label.variant = next_string(row);
    label.predicate = next_string(row);
    label.reason = next_string_or_null(row);
    uint64_t site = (uint64_t)next_number(row) - 1;
    label.always_holds = next_number(row);
    label.covering_inputs = next_number(row);
    label.first_input = next_number(row);
    if (site >= coverage->sites.count || (uint64_t)label.first_input > coverage->inputs.count)
        return false;
    label.site = coverage->sites.items[site];
    LIST_PUSH(row->arena, coverage->labels, label);
    return true;
}

static const struct {
    const char *sql;
    bool (*read)(struct row *row, struct coverage *coverage);
} queries[] = {
    {"SELECT program, build, timeout_ms, epoch_ms FROM run", read_run},
    {"SELECT path, outcome, digest, size, ifnull(found_ms, -1), bytes FROM inputs ORDER BY number",
     read_input},
    {"SELECT name, first_input FROM units", read_unit},
    {"SELECT file, path, text, digest FROM sources", read_source},
    {"SELECT file, function, expression, line, reaching_inputs, runs, number FROM sites ORDER BY number",
     read_site},
    {"SELECT id, criterion, variant, predicate, reason, site, always_holds, covering_inputs, first_input"
     " FROM labels ORDER BY rowid",
     read_label},
};

bool store_read(struct arena *arena, const char *path, struct coverage *coverage, struct error *error)
{
    *coverage = (struct coverage){.program = ""};
    sqlite3 *database = NULL;
    bool is_read = database_open(arena, path, database_cure, &database, error);
    for (size_t i = 0; i < COUNT_OF(queries) && is_read; i++) {
        sqlite3_stmt *statement = database_prepare(database, queries[i].sql);
        int step = statement ? sqlite3_step(statement) : SQLITE_ERROR;
        while (step == SQLITE_ROW && queries[i].read(&(struct row){arena, statement, 0}, coverage))
            step = sqlite3_step(statement);
        is_read =
            step == SQLITE_DONE ||
            FAIL(error, "%s is damaged: %s\n%s", path,
                 step == SQLITE_ROW ? "its tables do not agree" : sqlite3_errmsg(database), database_cure);
        sqlite3_finalize(statement);
    }
    sqlite3_close(database);
    /* Reports rely on the order, and people may edit the file. */
    if (is_read)
        coverage_sort(arena, coverage);
    return is_read;
}
