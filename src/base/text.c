#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_reserve(struct text *text, size_t more)
{
    if (text->bytes && text->length + more < text->capacity)
        return;
    text->capacity = (text->length + more) * 2 + 32;
    char *larger = arena_allocate(text->arena, text->capacity, 1);
    if (text->bytes)
        memcpy(larger, text->bytes, text->length);
    text->bytes = larger;
}

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    text_reserve(text, length);
    if (length > 0)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(struct text *text, char byte)
{
    text_reserve(text, 1);
    text->bytes[text->length++] = byte;
    text->bytes[text->length] = '\0';
}

void text_add_format_list(struct text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    text_reserve(text, 0);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->bytes + text->length, room, format, arguments);
    if (length > 0 && (size_t)length >= room) {
        text_reserve(text, (size_t)length);
        vsnprintf(text->bytes + text->length, (size_t)length + 1, format, again);
    }
    va_end(again);
    text->length += length > 0 ? (size_t)length : 0;
}

void text_add_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_format_list(text, format, arguments);
    va_end(arguments);
}

void text_add_c_literal(struct text *text, const char *bytes, size_t length)
{
    text_add_char(text, '"');
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte < ' ' || byte > '~') {
            text_add_format(text, "\\%03o", byte);
            continue;
        }
        if (byte == '"' || byte == '\\' || (byte == '?' && i > 0 && bytes[i - 1] == '?'))
            text_add_char(text, '\\');
        text_add_char(text, bytes[i]);
    }
    text_add_char(text, '"');
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

char *string_format(struct arena *arena, const char *format, ...)
{
    struct text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_add_format_list(&text, format, arguments);
    va_end(arguments);
    return text.bytes;
}

bool string_equals(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

bool string_is_among(const char *string, const char *const *choices)
{
    while (*choices && !string_equals(string, *choices))
        choices++;
    return *choices != NULL;
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && string_equals(string + length - suffix_length, suffix);
}

char *string_trim(struct arena *arena, const char *bytes, size_t length)
{
    while (length > 0 && isspace((unsigned char)bytes[0])) {
        bytes++;
        length--;
    }
    while (length > 0 && isspace((unsigned char)bytes[length - 1]))
        length--;
    return arena_copy(arena, bytes, length);
}

bool string_to_percent(const char *string, double *percent)
{
    char *end = NULL;
    *percent = strtod(string, &end);
    return end != string && (!*end || string_equals(end, "%")) && *percent >= 0 && *percent <= 100;
}

bool string_to_duration_ms(const char *string, int64_t *duration_ms)
{
    static const struct {
        const char *name;
        double ms;
    } units[] = {{"", 1e3}, {"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}, {"d", 86400e3}};
    const double year_ms = 365 * 86400e3;
    char *unit = NULL;
    double number = strtod(string, &unit);
    for (size_t i = 0; i < sizeof units / sizeof units[0]; i++) {
        if (string_equals(unit + strspn(unit, " "), units[i].name) && number * units[i].ms >= 1 &&
            number * units[i].ms <= year_ms) {
            *duration_ms = (int64_t)(number * units[i].ms);
            return true;
        }
    }
    return false;
}
