/* Byte strings that grow in an arena, and ways to quote them. */
#ifndef FINECOV_BASE_TEXT_H
#define FINECOV_BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Empty when only `arena` is set. */
struct text {
    struct arena *arena;
    char *bytes;
    size_t length, capacity;
};

/* Makes room for this many more bytes. */
void text_reserve(struct text *text, size_t more);

void text_add_bytes(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_add_char(struct text *text, char byte);
void text_add_format(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_add_format_list(struct text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* A C string literal with its quotes, in ASCII and free of trigraphs. */
void text_add_c_literal(struct text *text, const char *bytes, size_t length);

/* The bytes so far, null-terminated. Valid until the text next grows. */
const char *text_string(const struct text *text);

char *string_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
bool string_equals(const char *left, const char *right);

/* `choices` ends with NULL. */
bool string_is_among(const char *string, const char *const *choices);
#define STRING_IS_ONE_OF(string, ...) string_is_among((string), (const char *const[]){__VA_ARGS__, NULL})

bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);

/* Reads a number from 0 to 100, with or without a percent sign. */
bool string_to_percent(const char *string, double *percent);

/* Reads a time from 1ms to 365d. A bare number is seconds. */
bool string_to_duration_ms(const char *string, int64_t *duration_ms);

/* A copy without white space at either end. */
char *string_trim(struct arena *arena, const char *bytes, size_t length);

#endif
