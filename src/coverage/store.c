#include "coverage/store.h"

#include "base/file.h"
#include "base/path.h"

#include <sqlite3.h>
#include <unistd.h>

#define APPLICATION_ID 1178816342 /* "FCOV" */
#define FORMAT 1
#define DIGITS(number) #number
#define NUMBER(macro) DIGITS(macro)

static const char schema[] =
    "PRAGMA application_id = " NUMBER(APPLICATION_ID) "; PRAGMA user_version = " NUMBER(
        FORMAT) ";"
                "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);"
                "CREATE TABLE inputs (number INTEGER PRIMARY KEY, path TEXT NOT NULL, outcome TEXT NOT NULL);"
                "CREATE TABLE labels (id TEXT NOT NULL UNIQUE, criterion TEXT NOT NULL, variant TEXT NOT "
                "NULL,"
                " predicate TEXT NOT NULL, file TEXT NOT NULL, function TEXT NOT NULL, expression TEXT NOT "
                "NULL,"
                " line INTEGER NOT NULL, covering_inputs INTEGER NOT NULL, reaching_inputs INTEGER NOT NULL,"
                " site_runs INTEGER NOT NULL, first_input INTEGER REFERENCES inputs);";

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

static sqlite3_stmt *prepare(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    return statement;
}

static bool fill(sqlite3 *database, const struct coverage *coverage)
{
    sqlite3_stmt *facts = prepare(database, "INSERT INTO facts VALUES ('program', ?)");
    sqlite3_stmt *inputs = prepare(database, "INSERT INTO inputs (path, outcome) VALUES (?, ?)");
    sqlite3_stmt *labels =
        prepare(database, "INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0))");
    bool is_filled = facts && inputs && labels && insert(facts, &coverage->program, 1, NULL, 0);
    LIST_EACH (input, coverage->inputs) {
        const char *strings[] = {input->path, input_outcome_name(input->outcome)};
        is_filled = is_filled && insert(inputs, strings, COUNT_OF(strings), NULL, 0);
    }
    LIST_EACH (row, coverage->labels) {
        const char *strings[] = {row->id,   row->criterion, row->variant,   row->predicate,
                                 row->file, row->function,  row->expression};
        int64_t numbers[] = {row->line, row->covering_inputs, row->reaching_inputs, row->site_runs,
                             row->first_input};
        is_filled = is_filled && insert(labels, strings, COUNT_OF(strings), numbers, COUNT_OF(numbers));
    }
    sqlite3_finalize(facts);
    sqlite3_finalize(inputs);
    sqlite3_finalize(labels);
    return is_filled;
}

/* The database is made in memory, so that it reaches the disk like any other file of ours: whole or not at
 * all. */
bool store_write(const char *path, const struct coverage *coverage, struct error *error)
{
    sqlite3 *database = NULL;
    sqlite3_int64 size = 0;
    unsigned char *bytes = NULL;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_exec(database, schema, NULL, NULL, NULL) == SQLITE_OK && fill(database, coverage))
        bytes = sqlite3_serialize(database, "main", &size, 0);
    bool is_written = bytes ? file_write(path, (const char *)bytes, (size_t)size, error)
                            : FAIL(error, "cannot make %s: %s", path, sqlite3_errmsg(database));
    sqlite3_free(bytes);
    sqlite3_close(database);
    return is_written;
}

static int64_t pragma_value(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement = prepare(database, sql);
    int64_t value =
        statement && sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : -1;
    sqlite3_finalize(statement);
    return value;
}

/* The caller closes the database, whatever the result. */
static bool open_existing(struct arena *arena, const char *path, const char *cure, sqlite3 **database,
                          struct error *error)
{
    if (!file_is_regular(path) || access(path, R_OK) != 0)
        return FAIL(error, "cannot read the coverage file %s\n%s", path, cure);
    /* Absolute, so that SQLite does not take it for a URI. */
    if (sqlite3_open_v2(path_absolute(arena, path), database, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK ||
        pragma_value(*database, "PRAGMA application_id") != APPLICATION_ID)
        return FAIL(error, "%s is not a finecov coverage file, or is damaged\n%s", path, cure);
    int64_t format = pragma_value(*database, "PRAGMA user_version");
    return format <= FORMAT ||
           FAIL(error, "%s has format %lld, and this finecov knows only up to %d\nupgrade finecov", path,
                (long long)format, FORMAT);
}

bool store_check_target(struct arena *arena, const char *path, struct error *error)
{
    if (access(path_folder(arena, path), W_OK) != 0)
        return FAIL(error, "cannot write %s\ncheck that its folder exists and is writable", path);
    if (!file_exists(path) || (file_is_regular(path) && file_size(path) == 0))
        return true;
    sqlite3 *database = NULL;
    bool is_ours = open_existing(arena, path, "it is left as it is; give -o another name", &database, error);
    sqlite3_close(database);
    return is_ours;
}

static const char *string_of(struct arena *arena, sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return arena_string(arena, text ? (const char *)text : "");
}

static void read_program(struct arena *arena, sqlite3_stmt *row, struct coverage *coverage)
{
    coverage->program = string_of(arena, row, 0);
}

static void read_input(struct arena *arena, sqlite3_stmt *row, struct coverage *coverage)
{
    struct input_row input = {.path = string_of(arena, row, 0)};
    const char *name = string_of(arena, row, 1);
    for (enum input_outcome outcome = 0; outcome < INPUT_OUTCOME_COUNT; outcome++)
        if (string_equals(name, input_outcome_name(outcome)))
            input.outcome = outcome;
    LIST_PUSH(arena, coverage->inputs, input);
}

static void read_label(struct arena *arena, sqlite3_stmt *row, struct coverage *coverage)
{
    struct label_row label;
    const char **strings[] = {&label.id,   &label.criterion, &label.variant,   &label.predicate,
                              &label.file, &label.function,  &label.expression};
    int64_t *numbers[] = {&label.line, &label.covering_inputs, &label.reaching_inputs, &label.site_runs,
                          &label.first_input};
    int column = 0;
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = string_of(arena, row, column++);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = sqlite3_column_int64(row, column++);
    LIST_PUSH(arena, coverage->labels, label);
}

static const struct {
    const char *sql;
    void (*read)(struct arena *arena, sqlite3_stmt *row, struct coverage *coverage);
} queries[] = {
    {"SELECT value FROM facts WHERE name = 'program'", read_program},
    {"SELECT path, outcome FROM inputs ORDER BY number", read_input},
    {"SELECT id, criterion, variant, predicate, file, function, expression, line, covering_inputs, "
     "reaching_inputs,"
     " site_runs, first_input FROM labels ORDER BY rowid",
     read_label},
};

bool store_read(struct arena *arena, const char *path, struct coverage *coverage, struct error *error)
{
    static const char cure[] =
        "make one with `finecov cover`, or take coverage.db from the folder of `finecov fuzz`";
    *coverage = (struct coverage){.program = ""};
    sqlite3 *database = NULL;
    bool is_read = open_existing(arena, path, cure, &database, error);
    for (size_t i = 0; i < COUNT_OF(queries) && is_read; i++) {
        sqlite3_stmt *statement = prepare(database, queries[i].sql);
        int step = SQLITE_ERROR;
        while (statement && (step = sqlite3_step(statement)) == SQLITE_ROW)
            queries[i].read(arena, statement, coverage);
        is_read =
            step == SQLITE_DONE || FAIL(error, "%s is damaged: %s\n%s", path, sqlite3_errmsg(database), cure);
        sqlite3_finalize(statement);
    }
    sqlite3_close(database);
    return is_read;
}
