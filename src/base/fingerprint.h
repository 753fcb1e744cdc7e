/* Telling whether the files that something was made from have changed since. */
#ifndef FINECOV_BASE_FINGERPRINT_H
#define FINECOV_BASE_FINGERPRINT_H

#include "base/list.h"
#include "base/text.h"

/* A hash of the file's bytes or, if it is large, of its size and time. 0 if there is no such file. */
uint64_t fingerprint_of(const char *path);

struct fingerprint {
    const char *path;
    uint64_t value;
};

typedef LIST(struct fingerprint) fingerprint_list;

/* Adds a line with both. */
void fingerprint_add(struct text *lines, struct fingerprint fingerprint);

/* A line that cannot be read gives a fingerprint that no file has. */
fingerprint_list fingerprints_parse(struct arena *arena, const char *lines);

bool fingerprints_hold(fingerprint_list list);

/* Puts a hash of the lines before them. Unsealing gives them back, or NULL if the text was damaged. */
const char *fingerprints_seal(struct arena *arena, const char *lines);
const char *fingerprints_unseal(const char *sealed);

#endif
