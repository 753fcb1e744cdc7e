/* Bugs as JSON: each in the bug.json of its folder, and all in summary.json. docs/reference.md has the
 * fields. */
#ifndef FINECOV_FUZZ_BUGS_BUG_FILE_H
#define FINECOV_FUZZ_BUGS_BUG_FILE_H

#include "base/error.h"
#include "fuzz/bugs/bug.h"

#include <jansson.h>

/* Writes bug.json and report.txt. */
bool bug_file_write(const struct bugs *bugs, const struct bug *bug, struct error *error);

/* Adds the bugs that the folder has. One without a readable bug.json is known by its report. */
void bug_files_read(struct arena *arena, struct bugs *bugs);

/* Sets the members `bugs`, `arithmetic`, `fixed` and `unreproduced`. */
void bug_files_summarise(const struct bugs *bugs, json_t *summary);

#endif
