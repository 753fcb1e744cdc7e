/* Runs SQL on a new database in memory, within limits on steps and sizes. It may not open files or change
 * settings. */
#include <sqlite3.h>
#include <stddef.h>

enum { MOST_STEPS = 20000, MOST_VALUE_BYTES = 50000, MOST_HEAP_BYTES = 20 << 20 };

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

static int stop(void *context)
{
    (void)context;
    return 1;
}

static int authorise(void *context, int action, const char *first, const char *second, const char *database,
                     const char *trigger)
{
    (void)context, (void)first, (void)second, (void)database, (void)trigger;
    return action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    sqlite3 *database = NULL;
    sqlite3_hard_heap_limit64(MOST_HEAP_BYTES);
    if (sqlite3_open(":memory:", &database) == SQLITE_OK) {
        sqlite3_exec(database, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL);
        sqlite3_limit(database, SQLITE_LIMIT_LENGTH, MOST_VALUE_BYTES);
        sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
        sqlite3_set_authorizer(database, authorise, NULL);
        sqlite3_progress_handler(database, MOST_STEPS, stop, NULL);
        char *statements = sqlite3_mprintf("%.*s", (int)size, data);
        sqlite3_exec(database, statements, NULL, NULL, NULL);
        sqlite3_free(statements);
    }
    sqlite3_close(database);
    return 0;
}
