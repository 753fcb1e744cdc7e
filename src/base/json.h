/* Between our strings and Jansson's. */
#ifndef FINECOV_BASE_JSON_H
#define FINECOV_BASE_JSON_H

#include "base/error.h"
#include "base/list.h"

#include <jansson.h>
#include <stdint.h>

/* null for NULL. Bytes that are not UTF-8 are read as Latin-1. */
json_t *json_of_text(const char *string);
json_t *json_of_texts(string_list strings);

/* Copies of an object's members. NULL, or an empty list, for one that is missing or of another type. */
const char *json_text_in(struct arena *arena, const json_t *object, const char *key);
string_list json_texts_in(struct arena *arena, const json_t *object, const char *key);

json_t *json_of_ms_as_seconds(int64_t time_ms);

/* Releases the value. The flags are those of json_dumps. */
const char *json_as_text(struct arena *arena, json_t *value, size_t flags);

/* Replaces the file whole or not at all. */
bool json_save(const char *path, const json_t *value, struct error *error);

/* An array that may not fit in memory. Its elements are made one at a time. */
struct json_long_array {
    const char *key;
    size_t count;
    json_t *(*make)(const void *context, size_t index);
    const void *context;
};

/* Prints an object that has at least one member, with these arrays as its last ones, and releases it. */
void json_print_long(json_t *object, const struct json_long_array *arrays, size_t count, FILE *stream);

#endif
