/* The shares of lines, functions and labels: the last part of the first page, and the page of the functions.
 */
#include "base/table.h"
#include "coverage/report/advice_words.h"
#include "coverage/report/page.h"

#include <stdlib.h>
#include <string.h>

static const char label_headings[] = "<th class=\"number\">Labels<th class=\"number wide\">Covered"
                                     "<th class=\"number wide\">Uncovered<th class=\"number wide\">Unreached"
                                     "<th class=\"number wide\">Infeasible<tbody>\n";

/* `reached` includes `covered`. */
static void add_bar(struct report *report, size_t covered, size_t reached, size_t all)
{
    double whole = all > 0 ? (double)all : 1;
    page_add(report,
             "<td class=\"number%s\" style=\"--covered:%.0f%%;--reached:%.0f%%\" title=\"%zu of %zu\">%s",
             all > 0 ? " bar" : "", 100 * (double)covered / whole, 100 * (double)reached / whole, covered,
             all, table_share(report->arena, covered, all));
}

static void add_label_counts(struct report *report, const struct group *group)
{
    static const enum status columns[] = {STATUS_COVERED, STATUS_UNCOVERED, STATUS_UNREACHED,
                                          STATUS_INFEASIBLE};
    size_t covered = group->by_status[STATUS_COVERED];
    add_bar(report, covered, covered + group->by_status[STATUS_UNCOVERED], group_feasible(group));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        page_add(report, "<td class=\"number wide\">%zu", group->by_status[columns[i]]);
    page_add(report, "\n");
}

static void add_criteria(struct report *report)
{
    group_list criteria = groups_count(report->arena, report->coverage, BY_CRITERION);
    page_add(report, "<section><h3>By criterion</h3>\n<table class=\"counts\"><thead><tr><th>Criterion%s",
             label_headings);
    LIST_EACH (criterion, criteria) {
        page_add(report, "<tr><td>");
        page_add_text(report, (*criterion)->name);
        add_label_counts(report, *criterion);
    }
    page_add(report, "</table></section>\n");
}

static void add_files(struct report *report)
{
    page_add(
        report,
        "<h3 id=\"files\">Files</h3>\n<table class=\"counts\"><thead><tr><th>File<th class=\"number\">Lines"
        "<th class=\"number\">Functions%s",
        label_headings);
    LIST_EACH (each, report->advice->lines.files) {
        const struct file_lines *file = *each;
        struct group labels = groups_of(report->coverage, file->labels, file->label_count);
        page_add(report, "<tr><td>");
        page_add_link(report, (struct graph_line){file->name, 0}, file->name);
        add_bar(report, file->tally.reached_lines, file->tally.reached_lines, file->tally.lines);
        add_bar(report, file->tally.entered_functions, file->tally.entered_functions, file->tally.functions);
        add_label_counts(report, &labels);
    }
    page_add(report, "</table>\n");
}

static void add_gaps(struct report *report)
{
    enum { MOST_OPEN = 20 };
    const struct gaps *gaps = &report->advice->gaps;
    if (gaps->unlabelled.count + gaps->skipped.count == 0)
        return;
    page_add(report, "<h3 id=\"unlabelled\">Code without labels</h3>\n");
    if (gaps->unlabelled.count > 0)
        page_add(report, "<details%s><summary>No share of labels counts %s</summary><ul>\n",
                 gaps->unlabelled.count <= MOST_OPEN ? " open" : "", words_for_gaps(report->arena, gaps));
    LIST_EACH (gap, gaps->unlabelled) {
        page_add(report, "<li>");
        page_add_text(report, gap_words(report->arena, gap));
    }
    page_add(report, "%s%s", gaps->unlabelled.count > 0 ? "</ul></details>\n" : "",
             gaps->skipped.count > 0 ? "<p>In functions that have labels, some places were skipped:<ul>\n"
                                     : "");
    LIST_EACH (places, gaps->skipped) {
        page_add(report, "<li>%zu: ", places->count);
        page_add_text(report, places->meaning);
    }
    page_add(report, "%s", gaps->skipped.count > 0 ? "</ul>\n" : "");
}

void html_add_coverage(struct report *report)
{
    page_add(report, "<h2 id=\"coverage\">Coverage</h2>\n");
    add_files(report);
    page_add(report, "<div class=\"columns\">");
    add_criteria(report);
    html_add_curve(report);
    page_add(report, "</div>\n");
    add_gaps(report);
}

struct function_entry {
    const struct file_lines *file;
    const struct function_lines *function;
    struct group labels;
    size_t place;
};

static int compare_misses(const void *left, const void *right)
{
    const struct function_entry *one = left, *other = right;
    size_t first = one->labels.by_status[STATUS_UNCOVERED],
           second = other->labels.by_status[STATUS_UNCOVERED];
    return first != second ? (first < second) - (first > second)
                           : (one->place > other->place) - (one->place < other->place);
}

static struct group *labels_of(struct map *groups, const char *function, const char *file)
{
    const char *key = string_format(groups->arena, "%s %s", function, file);
    return map_slot(groups, key, strlen(key), sizeof(struct group));
}

bool html_write_functions(struct report *report)
{
    struct map groups = {.arena = report->arena};
    group_list labelled = groups_count(report->arena, report->coverage, BY_FUNCTION);
    LIST_EACH (group, labelled)
        *labels_of(&groups, (*group)->name, (*group)->first->site->file) = **group;
    LIST(struct function_entry) entries = {0};
    LIST_EACH (file, report->advice->lines.files)
        LIST_EACH (function, (*file)->functions)
            LIST_PUSH(report->arena, entries,
                      (struct function_entry){*file, function,
                                              *labels_of(&groups, function->name, (*file)->name),
                                              entries.count});
    if (entries.count > 0)
        qsort(entries.items, entries.count, sizeof *entries.items, compare_misses);
    page_start(report, "Functions");
    page_add(
        report,
        "<table class=\"counts\"><thead><tr><th>Function<th class=\"wide\">File<th class=\"number\">Lines%s",
        label_headings);
    LIST_EACH (entry, entries) {
        const struct function_lines *function = entry->function;
        page_add(report, "<tr><td>");
        page_add_link(report, (struct graph_line){entry->file->name, function->line}, function->name);
        page_add(report, "<td class=\"wide\">");
        page_add_text(report, entry->file->name);
        add_bar(report, function->reached_lines, function->reached_lines, function->lines);
        add_label_counts(report, &entry->labels);
    }
    page_add(report, "</table>\n");
    return page_write(report, "functions.html");
}
