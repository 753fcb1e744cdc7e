#include "base/json.h"

#include "base/encoding.h"
#include "base/file.h"

#include <string.h>

json_t *json_of_text(const char *string)
{
    if (!string)
        return json_null();
    json_t *value = json_string(string);
    if (value)
        return value;
    struct text text = {.arena = arena_new()};
    for (const char *at = string, *end = at + strlen(at); at < end;) {
        size_t valid = encoding_utf8_length(at, (size_t)(end - at));
        text_add_bytes(&text, at, valid);
        at += valid;
        if (at < end) {
            unsigned char byte = (unsigned char)*at++;
            text_add_format(&text, "%c%c", 0xc0 | byte >> 6, 0x80 | (byte & 0x3f));
        }
    }
    value = json_string(text_string(&text));
    arena_free(text.arena);
    return value;
}

json_t *json_of_texts(string_list strings)
{
    json_t *array = json_array();
    LIST_EACH (string, strings)
        json_array_append_new(array, json_of_text(*string));
    return array;
}

const char *json_text_in(struct arena *arena, const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? arena_string(arena, value) : NULL;
}

string_list json_texts_in(struct arena *arena, const json_t *object, const char *key)
{
    string_list strings = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            strings_add(arena, &strings, arena_string(arena, json_string_value(json_array_get(array, i))));
    return strings;
}

json_t *json_of_ms_as_seconds(int64_t time_ms)
{
    return json_real((double)time_ms / 1000);
}

static int add_piece(const char *bytes, size_t length, void *text)
{
    text_add_bytes(text, bytes, length);
    return 0;
}

const char *json_as_text(struct arena *arena, json_t *value, size_t flags)
{
    struct text text = {.arena = arena};
    json_dump_callback(value, add_piece, &text, flags);
    json_decref(value);
    return text_string(&text);
}

bool json_save(const char *path, const json_t *value, struct error *error)
{
    struct text text = {.arena = arena_new()};
    json_dump_callback(value, add_piece, &text, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    text_add(&text, "\n");
    bool is_saved = file_write(path, text.bytes, text.length, error);
    arena_free(text.arena);
    return is_saved;
}

/* Jansson writes only whole values, so the brackets and the commas between them are ours. */
void json_print_long(json_t *object, const struct json_long_array *arrays, size_t count, FILE *stream)
{
    fputc('{', stream);
    json_dumpf(object, stream, JSON_EMBED);
    json_decref(object);
    for (const struct json_long_array *array = arrays; array < arrays + count; array++) {
        fprintf(stream, ", \"%s\": [", array->key);
        for (size_t i = 0; i < array->count; i++) {
            json_t *element = array->make(array->context, i);
            fputs(i == 0 ? "\n" : ",\n", stream);
            json_dumpf(element, stream, 0);
            json_decref(element);
        }
        fputs("\n]", stream);
    }
    fputs("}\n", stream);
}
