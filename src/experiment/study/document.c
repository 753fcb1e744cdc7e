#include "experiment/study/document.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/markup.h"
#include "base/path.h"

#include <string.h>
#include <unistd.h>

static bool is_number(const char *cell)
{
    const char *digits = cell + (cell[0] == '-' || cell[0] == '+');
    return digits[0] >= '0' && digits[0] <= '9' && !digits[strspn(digits, "0123456789.e-")];
}

static void add_markdown(struct text *text, const char *string)
{
    for (const char *at = string; *at; at++) {
        /* Inside a word, an underscore means nothing. */
        bool is_inner = *at == '_' && at > string && !strchr("_ ", at[-1]) && !strchr("_ ", at[1]);
        if (strchr("\\`*_[]<>|&~$", *at) && !is_inner)
            text_add_char(text, '\\');
        text_add_bytes(text, (unsigned char)*at < ' ' ? " " : at, 1);
    }
}

static void add_both(struct document *document, const char *string)
{
    text_add_html(&document->html, string, strlen(string));
    add_markdown(&document->markdown, string);
}

static void add_markup(struct document *document, const char *html, const char *markdown)
{
    text_add(&document->html, html);
    text_add(&document->markdown, markdown);
}

struct document document_start(struct arena *arena, const char *title)
{
    struct document document = {.arena = arena, .html.arena = arena, .markdown.arena = arena};
    text_add(&document.html,
             "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
    text_add_html(&document.html, title, strlen(title));
    text_add_format(&document.html, " - finecov</title>\n<style>\n%s</style>\n", embedded_style);
    add_markup(&document, "<main class=\"study\">\n<h1>", "# ");
    add_both(&document, title);
    add_markup(&document, "</h1>\n", "\n");
    return document;
}

void document_add_heading(struct document *document, const char *heading)
{
    add_markup(document, "<h2>", "\n## ");
    add_both(document, heading);
    add_markup(document, "</h2>\n", "\n");
}

static void __attribute__((format(printf, 2, 0))) end_paragraph(struct document *document, const char *format,
                                                                va_list arguments)
{
    struct text words = {.arena = document->arena};
    text_add_format_list(&words, format, arguments);
    add_both(document, text_string(&words));
    add_markup(document, "</p>\n", "\n");
}

void document_add_paragraph(struct document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_markup(document, "<p>", "\n");
    end_paragraph(document, format, arguments);
    va_end(arguments);
}

void document_add_warning(struct document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_markup(document, "<p class=\"warning\"><b>Warning:</b> ", "\n> **Warning:** ");
    end_paragraph(document, format, arguments);
    va_end(arguments);
}

void document_add_listing(struct document *document, const char *lines)
{
    add_markup(document, "<pre>", "\n    ");
    text_add_html(&document->html, lines, strlen(lines));
    for (const char *at = lines; *at; at++) {
        if (strchr("\r\n", *at))
            text_add(&document->markdown, string_starts_with(at, "\r\n") || !at[1] ? "" : "\n    ");
        else
            text_add_char(&document->markdown, *at);
    }
    add_markup(document, "</pre>\n", "\n");
}

static const char *cell_of(const string_list *row, size_t column)
{
    return column < row->count ? row->items[column] : "";
}

static bool is_numeric(const struct table *table, size_t column)
{
    for (size_t i = 1; i < table->rows.count; i++)
        if (cell_of(&table->rows.items[i], column)[0] && !is_number(cell_of(&table->rows.items[i], column)))
            return false;
    return true;
}

void document_add_table(struct document *document, const struct table *table)
{
    size_t width = table->rows.items[0].count;
    bool *is_right = ARENA_ARRAY(document->arena, bool, width);
    for (size_t column = 0; column < width; column++)
        is_right[column] = is_numeric(table, column);
    add_markup(document, "<div><table>\n<thead>", "\n");
    LIST_EACH (row, table->rows) {
        bool is_head = row == table->rows.items;
        add_markup(document, "<tr>", "|");
        for (size_t column = 0; column < width; column++) {
            add_markup(document, is_head ? "<th" : "<td", " ");
            add_markup(document, is_right[column] ? " class=\"number\">" : ">", "");
            add_both(document, cell_of(row, column));
            add_markup(document, "", " |");
        }
        add_markup(document, is_head ? "\n<tbody>\n" : "\n", is_head ? "\n|" : "\n");
        for (size_t column = 0; is_head && column < width; column++)
            text_add_format(&document->markdown, "%s|%s", is_right[column] ? "--:" : "---",
                            column + 1 == width ? "\n" : "");
    }
    add_markup(document, "</table></div>\n", "");
}

/* A spreadsheet would run text that begins like a formula. */
static void add_csv(struct text *text, const char *cell)
{
    const char *quote = strpbrk(cell, ",;\"\t\r\n") ? "\"" : "";
    bool is_formula = cell[0] && strchr("=+-@\t\r", cell[0]) && (!is_number(cell) || strchr(cell + 1, '-'));
    text_add_format(text, "%s%s", quote, is_formula ? "'" : "");
    for (const char *at = cell; *at; at++)
        text_add_bytes(text, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    text_add(text, quote);
}

void document_attach_table(struct document *document, const char *name, const struct table *table)
{
    struct text csv = {.arena = document->arena};
    LIST_EACH (row, table->rows) {
        for (size_t column = 0; column < table->rows.items[0].count; column++) {
            text_add(&csv, column > 0 ? "," : "");
            add_csv(&csv, cell_of(row, column));
        }
        text_add_char(&csv, '\n');
    }
    const char *file = string_format(document->arena, "%s.csv", name);
    LIST_PUSH(document->arena, document->attachments, (struct attachment){file, text_string(&csv)});
    text_add_format(&document->html, "<p><a href=\"%s\">%s</a></p>\n", file, file);
    text_add_format(&document->markdown, "\n[%s](%s)\n", file, file);
}

void document_add_chart(struct document *document, const char *name, const char *svg)
{
    const char *file = string_format(document->arena, "%s.svg", name);
    LIST_PUSH(document->arena, document->attachments, (struct attachment){file, svg});
    text_add(&document->html, svg);
    text_add_format(&document->markdown, "\n![%s](%s)\n", name, file);
}

bool document_write(struct document *document, const char *folder, struct error *error)
{
    struct arena *arena = document->arena;
    text_add(&document->html, "</main>\n</html>\n");
    LIST_PUSH(arena, document->attachments, (struct attachment){"index.html", text_string(&document->html)});
    LIST_PUSH(arena, document->attachments,
              (struct attachment){"report.md", text_string(&document->markdown)});
    string_list earlier = {0};
    if (!folder_create(folder, error) || !folder_list(arena, folder, &earlier, error))
        return false;
    /* The plan may have lost a target. */
    LIST_EACH (path, earlier)
        if (string_ends_with(*path, "-over-time.svg"))
            unlink(*path);
    LIST_EACH (file, document->attachments)
        if (!file_write(path_join(arena, folder, file->name), file->contents, strlen(file->contents), error))
            return false;
    return true;
}
