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

/* On one line, without spaces. */
const char *json_as_text(struct arena *arena, const json_t *value);

/* Replaces the file whole or not at all. */
bool json_save(const char *path, const json_t *value, struct error *error);

#endif
