/* Corpora that come as one file, such as OSS-Fuzz's NAME_seed_corpus.zip. */
#ifndef FINECOV_COVERAGE_INPUTS_ARCHIVE_H
#define FINECOV_COVERAGE_INPUTS_ARCHIVE_H

#include "base/error.h"

/* By its name. */
bool archive_is_one(const char *path);

/* Writes each regular file of it below the folder, under its own path without any "..". A name that is taken
 * gets a number. Links and special files get a warning. */
bool archive_unpack(const char *path, const char *folder, struct error *error);

#endif
