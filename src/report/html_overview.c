/* The first page, and that of the functions. */
#include "criteria/criteria.h"
#include "report/page.h"

#include <stdlib.h>
#include <string.h>

/* For each criterion. The page shows ten at first. */
enum { MOST_MISSES = 50 };

static int compare_misses(const void *left, const void *right)
{
    const struct label_row *one = *(const struct label_row *const *)left,
                           *other = *(const struct label_row *const *)right;
    int64_t first = one->site->reaching_inputs, second = other->site->reaching_inputs;
    /* A test suite is one input. */
    if (first == second) {
        first = one->site->runs;
        second = other->site->runs;
    }
    return first != second ? (first < second) - (first > second) : (one > other) - (one < other);
}

static void add_miss(struct report *report, const struct label_row *label)
{
    const struct site_row *site = label->site;
    page_add(report, "<tr data-criterion=\"");
    page_add_text(report, label->criterion);
    page_add(report, "\"><td class=\"number\">%lld<td>",
             (long long)(report->coverage->build ? site->reaching_inputs : site->runs));
    page_add_predicate(report, label);
    page_add(report, "<td><code>");
    page_add_text(report, site->expression);
    page_add(report, "</code><td>");
    page_add_text(report, label->criterion);
    page_add(report, "<td>");
    const char *name = strrchr(site->file, '/');
    page_add_link(
        report, label,
        string_format(report->arena, "%s:%lld", name ? name + 1 : site->file, (long long)site->line));
    page_add(report, "\n");
}

/* The labels of one line and criterion, and equal ones in one function, are mostly missed for one reason. */
static bool is_new_miss(struct map *seen, const struct label_row *label)
{
    const struct site_row *site = label->site;
    const char *const keys[] = {
        string_format(seen->arena, "%lld %s %s", (long long)site->line, label->criterion, site->file),
        string_format(seen->arena, "%s %s %s %s", site->function, label->criterion, label->predicate,
                      site->file)};
    bool is_new = true;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        is_new &= map_add(seen, keys[i]);
    return is_new;
}

static void add_misses(struct report *report, group_list criteria)
{
    LIST(const struct label_row *) misses = {0};
    LIST_EACH (label, report->coverage->labels)
        if (coverage_status(report->coverage, label) == STATUS_UNCOVERED)
            LIST_PUSH(report->arena, misses, label);
    page_add(report, "<h2>Reached most, and never true</h2>\n");
    if (misses.count == 0) {
        page_add(report, "<p>Every label that is reached is covered.\n");
        return;
    }
    qsort((void *)misses.items, misses.count, sizeof(const struct label_row *), compare_misses);
    page_add(report, "<p id=\"miss-filters\" hidden><button value=\"\" aria-pressed=\"true\">all</button>");
    LIST_EACH (criterion, criteria)
        if ((*criterion)->by_status[STATUS_UNCOVERED] > 0 &&
            criterion_named((*criterion)->name) < CRITERION_COUNT)
            page_add(report, " <button value=\"%s\">%s</button>", (*criterion)->name, (*criterion)->name);
    page_add(report,
             "\n<table id=\"misses\"><thead><tr><th class=\"number\">%s<th>Never "
             "true<th>At<th>Criterion<th>Line<tbody>\n",
             report->coverage->build ? "Inputs" : "Runs");
    struct map seen = {.arena = report->arena};
    size_t shown[CRITERION_COUNT + 1] = {0};
    LIST_EACH (miss, misses) {
        size_t *count = &shown[criterion_named((*miss)->criterion)];
        if (*count < MOST_MISSES && is_new_miss(&seen, *miss)) {
            add_miss(report, *miss);
            ++*count;
        }
    }
    page_add(report, "</table>\n<p><button id=\"more-misses\" hidden>Show more</button>\n");
}

static void add_counts(struct report *report, const struct group *group)
{
    static const enum status columns[] = {STATUS_COVERED, STATUS_UNCOVERED, STATUS_UNREACHED,
                                          STATUS_INFEASIBLE};
    double feasible = group_feasible(group) ? (double)group_feasible(group) : 1;
    double covered = 100 * (double)group->by_status[STATUS_COVERED] / feasible,
           reached = covered + 100 * (double)group->by_status[STATUS_UNCOVERED] / feasible;
    page_add(report, "<td class=\"bar\" style=\"--covered:%.0f%%;--reached:%.0f%%\">%s", covered, reached,
             group_share(report->arena, group));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        page_add(report, "<td>%zu", group->by_status[columns[i]]);
    page_add(report, "\n");
}

static void add_groups(struct report *report, group_list groups, enum grouping grouping)
{
    static const char *const headings[] = {"Criterion", "File", "Function<th>File"};
    page_add(report,
             "<table class=\"counts%s\"><thead><tr><th>%s<th>Coverage<th>Covered<th>Uncovered<th>Unreached"
             "<th>Infeasible<tbody>\n",
             grouping == BY_FUNCTION ? " functions" : "", headings[grouping]);
    LIST_EACH (group, groups) {
        page_add(report, "<tr><td>");
        if (grouping == BY_CRITERION)
            page_add_text(report, (*group)->name);
        else
            page_add_link(report, (*group)->first, (*group)->name);
        if (grouping == BY_FUNCTION) {
            page_add(report, "<td>");
            page_add_text(report, (*group)->first->site->file);
        }
        add_counts(report, *group);
    }
    page_add(report, "</table>\n");
}

bool html_write_overview(struct report *report)
{
    const struct coverage *coverage = report->coverage;
    struct group total = groups_total(coverage);
    group_list criteria = groups_count(report->arena, coverage, BY_CRITERION);
    page_start(report, coverage->program);
    page_add(report, "<p><strong>%s</strong> of %zu labels are covered", group_share(report->arena, &total),
             group_feasible(&total));
    if (coverage->build)
        page_add(report, " by %zu input%s, of which %zu crashed and %zu timed out", coverage->inputs.count,
                 coverage->inputs.count == 1 ? "" : "s", coverage_count_outcome(coverage, INPUT_CRASHED),
                 coverage_count_outcome(coverage, INPUT_TIMED_OUT));
    page_add(report, ". Another %zu are proved infeasible.\n", total.by_status[STATUS_INFEASIBLE]);
    html_add_bugs(report);
    add_misses(report, criteria);
    page_add(report, "<div class=\"columns\"><section><h2>By criterion</h2>\n");
    add_groups(report, criteria, BY_CRITERION);
    page_add(report, "</section>\n");
    html_add_curve(report);
    page_add(report, "</div>\n<h2 id=\"files\">Files</h2>\n");
    add_groups(report, report->files, BY_FILE);
    return page_write(report, "index.html");
}

bool html_write_functions(struct report *report)
{
    group_list functions = groups_count(report->arena, report->coverage, BY_FUNCTION);
    groups_sort_by_misses(&functions);
    page_start(report, "Functions");
    add_groups(report, functions, BY_FUNCTION);
    return page_write(report, "functions.html");
}
