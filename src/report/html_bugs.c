/* What a campaign found, on the first page. */
#include "report/page.h"

#include <string.h>

static void add_lines(struct report *report, const char *lines)
{
    for (const char *at = lines; *at; at += *at == '\n') {
        size_t length = strcspn(at, "\n");
        text_add_html(&report->page, at, length);
        page_add(report, "\n");
        at += length;
    }
}

static void add_bug(struct report *report, const struct bug *bug)
{
    page_add(report, "<details class=\"bug\"><summary><b>");
    page_add_text(report, bug->kind);
    page_add(report, "</b> <code>");
    page_add_text(report, bug->frames.count > 0 ? bug->frames.items[0] : "no stack");
    page_add(
        report,
        "</code> <span>%zu input%s</span></summary>\n<p><a href=\"../bugs/%s/input\" download>The smallest "
        "input</a> has %zu byte%s. To see it fail, run <code>bugs/%s/reproduce</code>, or:\n<pre>",
        bug->input_count, bug->input_count == 1 ? "" : "s", bug->id, bug->size, bug->size == 1 ? "" : "s",
        bug->id);
    page_add_text(report, bug->command);
    page_add(report, "</pre>\n<pre>");
    add_lines(report, bug->report);
    page_add(report, "</pre></details>\n");
}

void html_add_bugs(struct report *report)
{
    static const char *const headings[BUG_CLASS_COUNT] = {
        "Crashes", "Silent faults", "Crashes that need the labelled build", "Unconfirmed accesses"};
    const struct bugs *bugs = report->bugs;
    if (!bugs)
        return;
    LIST_EACH (bug, bugs->list) {
        if (bug == bugs->list.items || (*bug)->class != bug[-1]->class)
            page_add(report, "<h2>%s</h2>\n", headings[(*bug)->class]);
        add_bug(report, *bug);
    }
    if (bugs->unreproduced > 0)
        page_add(report,
                 "<p>%zu of the inputs in <code>crashes/</code> did not crash again when run alone.\n",
                 bugs->unreproduced);
    else if (bugs->list.count == 0)
        page_add(report, "<p>No crash was found.\n");
}
