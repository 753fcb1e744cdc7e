#include "base/table.h"

#include <string.h>

enum { MOST_COLUMNS = 32 };

void table_start_row(struct table *table)
{
    LIST_PUSH(table->arena, table->rows, (string_list){0});
}

void table_add(struct table *table, const char *format, ...)
{
    struct text cell = {.arena = table->arena};
    va_list arguments;
    va_start(arguments, format);
    text_add_format_list(&cell, format, arguments);
    va_end(arguments);
    strings_add(table->arena, &table->rows.items[table->rows.count - 1], text_string(&cell));
}

void table_add_headings(struct table *table, const char *headings)
{
    table_start_row(table);
    char *rest = arena_string(table->arena, headings);
    for (const char *heading = strsep(&rest, ","); heading; heading = strsep(&rest, ","))
        table_add(table, "%s", heading);
}

const char *table_share(struct arena *arena, size_t part, size_t whole)
{
    if (whole == 0)
        return "-";
    size_t thousandths = part * 1000 / whole;
    return string_format(arena, "%zu.%zu%%", thousandths / 10, thousandths % 10);
}

static int width_of(const char *cell)
{
    int width = 0;
    for (; *cell; cell++)
        width += (*cell & 0xc0) != 0x80;
    return width;
}

void print_plain(const char *string, FILE *stream)
{
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        if (*at < ' ' || *at == 0x7f)
            fprintf(stream, "\\%03o", *at);
        else
            fputc(*at, stream);
    }
}

const char *table_duration(struct arena *arena, int64_t duration_ms)
{
    static const struct {
        const char *name;
        double ms, below;
    } units[] = {
        {"ms", 1, 1000}, {"s", 1e3, 120}, {"min", 60e3, 120}, {"h", 3600e3, 72}, {"days", 86400e3, 0}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(units) && (double)duration_ms >= units[i].ms * units[i].below)
        i++;
    double count = (double)duration_ms / units[i].ms;
    return string_format(arena, "%.*f %s", i > 0 && count < 10, count, units[i].name);
}

void table_print(const struct table *table, FILE *stream)
{
    int widths[MOST_COLUMNS] = {0};
    LIST_EACH (row, table->rows)
        for (size_t i = 0; i < row->count && i < MOST_COLUMNS; i++)
            if (widths[i] < width_of(row->items[i]))
                widths[i] = width_of(row->items[i]);
    LIST_EACH (row, table->rows) {
        for (size_t i = 0; i < row->count && i < MOST_COLUMNS; i++) {
            int padding = widths[i] - width_of(row->items[i]);
            bool is_last = i + 1 == row->count;
            fprintf(stream, "%*s", i == 0 ? 0 : table->has_note && is_last ? 2 : padding + 2, "");
            print_plain(row->items[i], stream);
            fprintf(stream, "%*s", i == 0 && !is_last ? padding : 0, "");
        }
        fputc('\n', stream);
    }
}
