/* The first page: bugs, blockers, near misses, and coverage. */
#include "base/table.h"
#include "coverage/report/advice_words.h"
#include "coverage/report/page.h"

static void add_shares(struct report *report)
{
    const struct coverage *coverage = report->coverage;
    const struct tally_of_lines *tally = &report->advice->lines.tally;
    struct group total = groups_total(coverage);
    if (coverage->labels.count == 0) {
        page_add(report, "<p>No coverage has been measured.\n");
        return;
    }
    page_add(
        report,
        "<p><strong>%s</strong> of %zu lines%s and <strong>%s</strong> of %zu functions are reached, and "
        "<strong>%s</strong> of %zu labels are covered",
        table_share(report->arena, tally->reached_lines, tally->lines), tally->lines,
        report->advice->gaps.lacks_outline ? " with labels" : "",
        table_share(report->arena, tally->entered_functions, tally->functions), tally->functions,
        group_share(report->arena, &total), group_feasible(&total));
    if (coverage->build)
        page_add(report, ", by %zu input%s, of which %zu crashed and %zu timed out", coverage->inputs.count,
                 coverage->inputs.count == 1 ? "" : "s", coverage_count_outcome(coverage, INPUT_CRASHED),
                 coverage_count_outcome(coverage, INPUT_TIMED_OUT));
    page_add(report, ". Another %zu labels are proved infeasible.\n", total.by_status[STATUS_INFEASIBLE]);
}

static void add_warnings(struct report *report)
{
    const struct gaps *gaps = &report->advice->gaps;
    if (gaps->unlabelled.count > 0)
        page_add(report,
                 "<p class=\"warning\">The shares leave out <a href=\"#unlabelled\">%s without labels</a>.\n",
                 words_for_gaps(report->arena, gaps));
    LIST_EACH (pattern, gaps->unmatched) {
        page_add(report, "<p class=\"warning\">");
        page_add_text(report, gaps_words_for_unmatched(report->arena, *pattern));
        page_add(report, ".\n");
    }
    LIST_EACH (sentence, gaps->unmeasured) {
        page_add(report, "<p class=\"warning\">");
        page_add_sentence(report, *sentence);
    }
}

bool html_write_overview(struct report *report, bool has_dictionary)
{
    page_start(report, report->coverage->program);
    add_shares(report);
    add_warnings(report);
    if (report->campaign)
        report->campaign->add_first_section(report);
    if (report->coverage->labels.count > 0) {
        html_add_blockers(report, has_dictionary);
        html_add_misses(report);
        html_add_coverage(report);
    }
    return page_write(report, "index.html");
}
