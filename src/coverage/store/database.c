#include "coverage/store/database.h"

#include "base/file.h"
#include "base/path.h"

#include <unistd.h>

const char database_cure[] =
    "make one with `finecov cover`, or take coverage.db from the folder of `finecov fuzz`";

sqlite3_stmt *database_prepare(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    return statement;
}

int64_t database_number(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement = database_prepare(database, sql);
    int64_t value =
        statement && sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : -1;
    sqlite3_finalize(statement);
    return value;
}

bool database_open(struct arena *arena, const char *path, const char *cure, sqlite3 **database,
                   struct error *error)
{
    if (!file_is_regular(path) || access(path, R_OK) != 0)
        return FAIL(error, "cannot read the coverage file %s\n%s", path, cure);
    /* Absolute, so that SQLite does not take it for a URI. One transaction spares a lock for each query. */
    if (sqlite3_open_v2(path_absolute(arena, path), database, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK ||
        sqlite3_exec(*database, "BEGIN", NULL, NULL, NULL) != SQLITE_OK ||
        database_number(*database, "PRAGMA application_id") != DATABASE_APPLICATION_ID)
        return FAIL(error, "%s is not a finecov coverage file, or is damaged\n%s", path, cure);
    int64_t format = database_number(*database, "PRAGMA user_version");
    return format <= DATABASE_FORMAT ||
           FAIL(error, "%s has format %lld, and this finecov knows only up to %d\nupgrade finecov", path,
                (long long)format, DATABASE_FORMAT);
}
