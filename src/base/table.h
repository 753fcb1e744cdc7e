/* Aligned columns for the terminal. The first column is set left and the others right. */
#ifndef FINECOV_BASE_TABLE_H
#define FINECOV_BASE_TABLE_H

#include "base/list.h"
#include "base/text.h"

#include <stdio.h>

/* Empty when only `arena` is set. */
struct table {
    struct arena *arena;
    LIST(string_list) rows;
    bool has_note; /* the last column is prose, and is set left */
};

void table_start_row(struct table *table);
void table_add(struct table *table, const char *format, ...) PRINTF_LIKE(2);

/* A row of headings, separated by commas. */
void table_add_headings(struct table *table, const char *headings);

/* Rounded down, so that only all is 100%. "-" if there is no whole. */
const char *table_share(struct arena *arena, size_t part, size_t whole);

/* Such as "90 s" or "2.5 h". */
const char *table_duration(struct arena *arena, int64_t duration_ms);

void table_print(const struct table *table, FILE *stream);

/* Prints the user's text with control characters as escapes. */
void print_plain(const char *string, FILE *stream);

#endif
