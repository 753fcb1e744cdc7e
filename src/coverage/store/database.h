/* What the writer and the readers of a coverage file share. Private to coverage/. */
#ifndef FINECOV_COVERAGE_STORE_DATABASE_H
#define FINECOV_COVERAGE_STORE_DATABASE_H

#include "base/error.h"

#include <sqlite3.h>
#include <stdint.h>

enum { DATABASE_APPLICATION_ID = 0x46434f56 /* "FCOV" */, DATABASE_FORMAT = 2 };

/* The cure for a file that a reader cannot use. */
extern const char database_cure[];

/* Opens it for reading. The caller closes the database, whatever the result. */
bool database_open(struct arena *arena, const char *path, const char *cure, sqlite3 **database,
                   struct error *error);

/* NULL on an error. */
sqlite3_stmt *database_prepare(sqlite3 *database, const char *sql);

/* The one number that a query gives, or -1. */
int64_t database_number(sqlite3 *database, const char *sql);

#endif
