/* The pages of source: each line in the colour of whether it ran, and with its labels. */
#include "base/table.h"
#include "coverage/report/advice_words.h"
#include "coverage/report/page.h"

enum { PAGE_LINES = 3000, PAGE_LABELS = 2500 };

/* How far the pages of a file have got. */
struct cursor {
    const struct file_lines *file;
    string_list text;
    size_t line, label; /* indexes */
};

/* A page mostly ends before a function. */
static void plan_file(struct report *report, const struct file_lines *file)
{
    struct source_page page = {file, 1};
    size_t label = 0, first_label = 0, function = 0;
    LIST_EACH (line, file->lines) {
        while (function < file->functions.count && file->functions.items[function].line < line->line)
            function++;
        size_t slack =
            function < file->functions.count && file->functions.items[function].line == line->line ? 1 : 2;
        if (line > file->lines.items && line[-1].line >= page.first_line &&
            (label - first_label >= slack * PAGE_LABELS ||
             (size_t)(line->line - page.first_line) >= slack * PAGE_LINES)) {
            LIST_PUSH(report->arena, report->pages, page);
            page.first_line = line[-1].line + 1;
            first_label = label;
        }
        while (label < file->label_count && file->labels[label].site->line <= line->line)
            label++;
    }
    LIST_PUSH(report->arena, report->pages, page);
}

void html_plan_sources(struct report *report)
{
    LIST_EACH (file, report->advice->lines.files)
        plan_file(report, *file);
}

static const char *inputs(struct report *report, int64_t count)
{
    return string_format(report->arena, "%lld input%s", (long long)count, count == 1 ? "" : "s");
}

static void add_evidence(struct report *report, const struct label_row *label, enum status status)
{
    const struct input_row *first = coverage_first_input(report->coverage, label);
    bool is_corpus = report->coverage->build != 0;
    if (status == STATUS_INFEASIBLE)
        page_add_text(report, label->reason);
    if (status == STATUS_UNCOVERED && label->closest) {
        page_add(report, "%s: ", words_for_distance(report->arena, label));
        page_add_text(report, values_at_closest(report->arena, label->closest));
        page_add(report, "%s", is_corpus ? ", in " : "");
        if (is_corpus)
            page_add_input(report, coverage_closest_path(report->coverage, label->closest));
    } else if (status == STATUS_UNCOVERED && is_corpus) {
        page_add(report, "reached by %s", inputs(report, label->site->reaching_inputs));
    }
    if (!first || !is_corpus)
        return;
    page_add(report, "by %s, first ", inputs(report, label->covering_inputs));
    page_add_input(report, first->path);
    if (first->found_ms != FOUND_UNKNOWN)
        page_add(report, " at %s", table_duration(report->arena, first->found_ms));
}

static void add_label(struct report *report, const struct label_row *label)
{
    enum status status = coverage_status(report->coverage, label);
    page_add(report, "<tr class=\"%s\"><th>%s<td>", status_name(status), status_name(status));
    page_add_text(report, label->criterion);
    page_add(report, " ");
    page_add_text(report, label->variant);
    page_add(report, "<td>");
    page_add_predicate(report, label);
    page_add(report, "<td>");
    add_evidence(report, label, status);
}

/* The status that most deserves a look. */
static enum status status_of_line(const size_t *counts)
{
    return counts[STATUS_UNCOVERED]   ? STATUS_UNCOVERED
           : counts[STATUS_UNREACHED] ? STATUS_UNREACHED
           : counts[STATUS_COVERED]   ? STATUS_COVERED
                                      : STATUS_INFEASIBLE;
}

static void add_line(struct report *report, struct cursor *cursor, int64_t number)
{
    const struct file_lines *file = cursor->file;
    const struct line_row *row = NULL;
    while (cursor->line < file->lines.count && file->lines.items[cursor->line].line <= number)
        row = &file->lines.items[cursor->line++];
    size_t first = cursor->label;
    while (cursor->label < file->label_count && file->labels[cursor->label].site->line <= number)
        cursor->label++;
    const char *colour = !row ? "" : row->inputs > 0 ? "ran" : "never-ran";
    bool has_labels = first < cursor->label;
    struct group labels =
        groups_of(report->coverage, has_labels ? file->labels + first : NULL, cursor->label - first);
    if (has_labels)
        page_add(report, "<details id=\"L%lld\" class=\"%s\"><summary class=\"%s\">", (long long)number,
                 status_name(status_of_line(labels.by_status)), colour);
    else
        page_add(report, "<div id=\"L%lld\" class=\"%s\">", (long long)number, colour);
    page_add(report, "<i>%lld</i><i class=\"wide\">", (long long)number);
    if (row && report->coverage->build)
        page_add(report, "%lld", (long long)row->inputs);
    page_add(report, "</i><b>");
    if (has_labels)
        page_add(report, "%zu/%zu", labels.by_status[STATUS_COVERED], group_feasible(&labels));
    page_add(report, "</b>");
    page_add_code(report, (uint64_t)number - 1 < cursor->text.count ? cursor->text.items[number - 1] : "");
    page_add(report, "%s", has_labels ? "</summary><table>" : "</div>\n");
    for (size_t i = first; i < cursor->label; i++)
        add_label(report, &file->labels[i]);
    page_add(report, "%s", has_labels ? "</table></details>\n" : "");
}

/* Lines that the text lacks appear only if they count. */
static void add_lines(struct report *report, struct cursor *cursor, int64_t first_line, int64_t end_line)
{
    for (int64_t number = first_line; number < end_line; number++) {
        if (number > (int64_t)cursor->text.count) {
            if (cursor->line == cursor->file->lines.count ||
                cursor->file->lines.items[cursor->line].line >= end_line)
                return;
            number = cursor->file->lines.items[cursor->line].line;
        }
        add_line(report, cursor, number);
    }
}

static void add_heading(struct report *report, const struct file_lines *file, size_t first, size_t end,
                        size_t current)
{
    struct group labels = groups_of(report->coverage, file->labels, file->label_count);
    page_start(report, file->name);
    page_add(
        report,
        "<p>%zu of %zu lines ran, and %zu of %zu functions. %zu of %zu labels are covered. A line shows how "
        "many "
        "%sof its labels are covered, and opens on a click.\n"
        "<p class=\"key\">Lines: <span class=\"ran\">ran</span> <span class=\"never-ran\">never ran</span> "
        "Labels: <span class=\"covered\">all covered</span> <span class=\"uncovered\">some never true</span> "
        "<span class=\"unreached\">not reached</span> <span class=\"infeasible\">infeasible</span>\n"
        "<button id=\"open-uncovered\" hidden>Open the uncovered</button>\n",
        file->tally.reached_lines, file->tally.lines, file->tally.entered_functions, file->tally.functions,
        labels.by_status[STATUS_COVERED], group_feasible(&labels),
        report->coverage->build ? "inputs reach it and how many " : "");
    if (end - first == 1)
        return;
    page_add(report, "<p class=\"pages\">From line");
    for (size_t i = first; i < end; i++)
        page_add(report, " <a href=\"source-%zu.html\"%s>%lld</a>", i + 1,
                 i == current ? " aria-current=\"page\"" : "", (long long)report->pages.items[i].first_line);
}

static bool write_source(struct report *report, size_t first, size_t end)
{
    const struct file_lines *file = report->pages.items[first].file;
    struct cursor cursor = {file, source_lines_of(&report->sources, file->name), 0, 0};
    for (size_t i = first; i < end; i++) {
        add_heading(report, file, first, end, i);
        if (cursor.text.count == 0)
            page_add(report,
                     "<p>The source is not shown: it was missing, or had changed since it was compiled.");
        page_add(report, "\n<div class=\"source\">\n");
        add_lines(report, &cursor, report->pages.items[i].first_line,
                  i + 1 < end ? report->pages.items[i + 1].first_line : INT64_MAX);
        page_add(report, "</div>\n");
        if (i + 1 < end)
            page_add(report, "<p><a href=\"source-%zu.html\">Next page</a>\n", i + 2);
        if (!page_write(report, string_format(report->arena, "source-%zu.html", i + 1)))
            return false;
    }
    return true;
}

bool html_write_sources(struct report *report)
{
    for (size_t first = 0, end = 0; first < report->pages.count; first = end) {
        while (end < report->pages.count && report->pages.items[end].file == report->pages.items[first].file)
            end++;
        if (!write_source(report, first, end))
            return false;
    }
    return true;
}
