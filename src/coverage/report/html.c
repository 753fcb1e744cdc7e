#include "coverage/report/html.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/markup.h"
#include "base/path.h"
#include "coverage/report/page.h"

#include <string.h>
#include <unistd.h>

static const char marker_name[] = ".finecov-report";

void page_add(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_format_list(&report->page, format, arguments);
    va_end(arguments);
}

void page_add_text(struct report *report, const char *string)
{
    text_add_html(&report->page, string, strlen(string));
}

void page_add_code(struct report *report, const char *string)
{
    page_add(report, "<code>");
    page_add_text(report, string);
    page_add(report, "</code>");
}

void page_add_sentence(struct report *report, const char *string)
{
    const char *first = strchr(string, '`'), *last = strrchr(string, '`');
    if (first == last) {
        page_add_text(report, string);
        return;
    }
    text_add_html(&report->page, string, (size_t)(first - string));
    page_add_code(report, arena_copy(report->arena, first + 1, (size_t)(last - first - 1)));
    page_add_text(report, last + 1);
}

void page_start(struct report *report, const char *title)
{
    report->page.length = 0;
    page_add(report, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
    page_add_text(report, title);
    page_add(report,
             " - finecov</title>\n<link rel=\"stylesheet\" href=\"report.css\">\n"
             "<script defer src=\"report.js\"></script>\n"
             "<nav><b>finecov</b> <a href=\"index.html\">Overview</a> <a "
             "href=\"index.html#blockers\">Blockers</a> "
             "<a href=\"index.html#near-misses\">Near misses</a> <a href=\"index.html#files\">Files</a> "
             "<a href=\"functions.html\">Functions</a></nav>\n<main>\n<h1>");
    page_add_text(report, title);
    page_add(report, "</h1>\n");
}

static bool write_file(const struct report *report, const char *name, const char *string)
{
    return file_write(path_join(report->arena, report->folder, name), string, strlen(string), report->error);
}

bool page_write(struct report *report, const char *name)
{
    page_add(report, "</main>\n</html>\n");
    return write_file(report, name, text_string(&report->page));
}

static bool starts_by(const struct source_page *page, struct graph_line place)
{
    int order = strcmp(page->file->name, place.file);
    return order < 0 || (order == 0 && (page->first_line == 1 || page->first_line <= place.line));
}

void page_add_link(struct report *report, struct graph_line place, const char *words)
{
    size_t low = 0, high = report->pages.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(starts_by(&report->pages.items[middle], place) ? &low : &high) = middle;
    }
    bool has_page = high > 0 && string_equals(report->pages.items[low].file->name, place.file);
    if (has_page && place.line > 0)
        page_add(report, "<a href=\"source-%zu.html#L%lld\">", low + 1, (long long)place.line);
    else if (has_page)
        page_add(report, "<a href=\"source-%zu.html\">", low + 1);
    page_add_text(report, words ? words
                                : string_format(report->arena, "%s:%lld", path_name(place.file),
                                                (long long)place.line));
    page_add(report, "%s", has_page ? "</a>" : "");
}

void page_add_input(struct report *report, const char *path)
{
    const char *below =
                   report->campaign && path[0] == '/' ? path_below(report->campaign->folder, path) : NULL,
               *start = below ? below : path, *name = path_name(path),
               *end = name + (string_starts_with(name, "id:") ? strcspn(name, ",") : strlen(name));
    page_add(report, "<code title=\"");
    page_add_text(report, path);
    page_add(report, "\">");
    text_add_html(&report->page, start, (size_t)(end - start));
    page_add(report, "%s</code>", *end ? "&hellip;" : "");
}

void page_add_predicate(struct report *report, const struct label_row *label)
{
    bool is_constant = string_equals(label->predicate, "1");
    const char *expression = label->site->expression;
    page_add(report, "%s<code>", is_constant ? "reaching " : "");
    page_add_text(report, !is_constant    ? label->predicate
                          : expression[0] ? expression
                                          : label->site->function);
    page_add(report, "</code>");
}

static bool prepare_folder(const struct report *report)
{
    string_list entries = {0};
    if (!folder_create(report->folder, report->error) ||
        !folder_list(report->arena, report->folder, &entries, report->error))
        return false;
    if (entries.count > 0 && !file_exists(path_join(report->arena, report->folder, marker_name)))
        return FAIL(report->error,
                    "%s holds files that are not a report of finecov\ngive a new or empty folder",
                    report->folder);
    LIST_EACH (path, entries)
        if (string_starts_with(path_name(*path), "source-") && string_ends_with(*path, ".html"))
            unlink(*path);
    return write_file(report, marker_name, "");
}

static bool write_dictionary(const struct report *report, const char *dictionary)
{
    if (!dictionary[0])
        unlink(path_join(report->arena, report->folder, "blockers.dict"));
    return !dictionary[0] || write_file(report, "blockers.dict", dictionary);
}

bool html_write(const struct advice *advice, const struct html_campaign *campaign, const char *folder,
                struct error *error)
{
    struct arena *arena = arena_new();
    struct report report = {.arena = arena,
                            .advice = advice,
                            .campaign = campaign,
                            .coverage = advice->coverage,
                            .folder = folder,
                            .sources = {advice->coverage, {.arena = arena}},
                            .page.arena = arena,
                            .error = error};
    html_plan_sources(&report);
    const char *dictionary = advice_dictionary(arena, advice);
    bool is_written = prepare_folder(&report) && write_file(&report, "report.css", embedded_style) &&
                      write_file(&report, "report.js", embedded_script) &&
                      write_dictionary(&report, dictionary) && html_write_sources(&report) &&
                      html_write_functions(&report) && html_write_overview(&report, dictionary[0]);
    arena_free(arena);
    return is_written;
}
