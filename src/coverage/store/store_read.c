#include "coverage/store/store.h"

#include "coverage/store/database.h"

#include <string.h>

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

/* The labels have been read in the order of their rows, and the first column is a place in that order. */
static bool read_closest(struct row *row, struct coverage *coverage)
{
    uint64_t index = (uint64_t)next_number(row) - 1;
    struct closest_row *closest = ARENA_NEW(row->arena, struct closest_row);
    closest->operands = next_string(row);
    closest->path = next_string_or_null(row);
    closest->input = next_number(row);
    closest->distance = (uint64_t)next_number(row);
    closest->farthest = (uint64_t)next_number(row);
    closest->ties = next_number(row);
    closest->tried_ms = next_number(row);
    for (size_t i = 0; i < COUNT_OF(closest->values); i++)
        closest->values[i] = next_number(row);
    for (size_t i = 0; i < 4; i++)
        closest->ranges[i / 2][i % 2] = next_number(row);
    for (int i = 0; i < 2 && closest_has_bytes(closest->operands); i++) {
        const void *bytes = sqlite3_column_blob(row->statement, row->column + i);
        closest->values[i + 1] = sqlite3_column_bytes(row->statement, row->column + i);
        if (closest->values[i + 1] > __FINECOV_KEPT_BYTES)
            return false;
        if (bytes)
            memcpy(closest->bytes[i], bytes, (size_t)closest->values[i + 1]);
    }
    if (index >= coverage->labels.count || (uint64_t)closest->input > coverage->inputs.count)
        return false;
    coverage->labels.items[index].closest = closest;
    return (closest->input > 0 || closest->path) && closest->distance > 0 && closest->ties > 0;
}

static bool read_counter(struct row *row, struct coverage *coverage)
{
    LIST_PUSH(row->arena, coverage->counters, (struct counter_row){.inputs = next_number(row)});
    return true;
}

static bool read_function(struct row *row, struct coverage *coverage)
{
    struct function_row function = {.id = next_string(row)};
    function.symbol = next_string(row);
    function.name = next_string_or_null(row);
    function.file = next_string(row);
    function.skipped = next_string(row);
    function.unlabelled = next_string_or_null(row);
    function.body = next_string(row);
    function.line = next_number(row);
    function.labels = next_number(row);
    function.counter_count = (size_t)next_number(row);
    if (coverage->functions.count > 0) {
        const struct function_row *before = &coverage->functions.items[coverage->functions.count - 1];
        function.first_counter = before->first_counter + before->counter_count;
    }
    LIST_PUSH(row->arena, coverage->functions, function);
    return function.counter_count <= coverage->counters.count - function.first_counter &&
           (function.name || function.counter_count == 0);
}

static bool read_unlabelled(struct row *row, struct coverage *coverage)
{
    struct unlabelled_row file = {.file = next_string(row)};
    file.reason = next_string(row);
    LIST_PUSH(row->arena, coverage->unlabelled, file);
    return true;
}

static bool read_allowed(struct row *row, struct coverage *coverage)
{
    struct allow_row allowed = {.pattern = next_string(row)};
    allowed.has_matched = next_number(row);
    LIST_PUSH(row->arena, coverage->allowed, allowed);
    return true;
}

static bool read_criterion(struct row *row, struct coverage *coverage)
{
    strings_add(row->arena, &coverage->criteria, next_string(row));
    return true;
}

static const struct {
    int64_t format; /* the first that has the table */
    const char *sql;
    bool (*read)(struct row *row, struct coverage *coverage);
} queries[] = {
    {1, "SELECT program, build, timeout_ms, epoch_ms FROM run", read_run},
    {1, "SELECT path, outcome, digest, size, ifnull(found_ms, -1), bytes FROM inputs ORDER BY number",
     read_input},
    {1, "SELECT name, first_input FROM units", read_unit},
    {1, "SELECT file, path, text, digest FROM sources", read_source},
    {1, "SELECT file, function, expression, line, reaching_inputs, runs, number FROM sites ORDER BY number",
     read_site},
    {1,
     "SELECT id, criterion, variant, predicate, reason, site, always_holds, covering_inputs, first_input"
     " FROM labels ORDER BY rowid",
     read_label},
    {2,
     "SELECT place, operands, path, input, distance, farthest, ties, tried_ms, value1, value2, value3, "
     "least1,"
     " greatest1, least2, greatest2, bytes1, bytes2 FROM (SELECT id, row_number() OVER (ORDER BY rowid) AS "
     "place"
     " FROM labels) CROSS JOIN closest ON label = id",
     read_closest},
    {2, "SELECT inputs FROM counters ORDER BY rowid", read_counter},
    {2,
     "SELECT id, symbol, name, file, skipped, unlabelled, body, line, labels, counters FROM functions ORDER "
     "BY rowid",
     read_function},
    {2, "SELECT file, reason FROM unlabelled", read_unlabelled},
    {2, "SELECT pattern, has_matched FROM allowed", read_allowed},
    {2, "SELECT name FROM criteria", read_criterion},
};

bool store_read(struct arena *arena, const char *path, struct coverage *coverage, struct error *error)
{
    *coverage = (struct coverage){.program = ""};
    sqlite3 *database = NULL;
    bool is_read = database_open(arena, path, database_cure, &database, error);
    int64_t format = is_read ? database_number(database, "PRAGMA user_version") : 0;
    for (size_t i = 0;
         i < COUNT_OF(queries) && is_read && (queries[i].format == 1 || queries[i].format <= format); i++) {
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
