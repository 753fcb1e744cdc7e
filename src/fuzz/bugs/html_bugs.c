#include "fuzz/bugs/html_bugs.h"

#include "base/file.h"
#include "base/markup.h"
#include "base/path.h"
#include "base/words.h"
#include "coverage/report/page.h"
#include "fuzz/bugs/bug_text.h"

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

/* The campaign's own pages still work when its folder has moved. */
static void add_download(struct report *report, const char *path, const char *words)
{
    struct arena *arena = report->arena;
    const char *campaign = report->campaign->folder;
    bool is_inside = file_is_same(path_join(arena, report->folder, ".."), campaign);
    page_add(report, "<a href=\"%s\" download>%s</a>",
             path_as_uri(arena, path_join(arena, is_inside ? ".." : campaign, path)), words);
}

static void add_stacks(struct report *report, const struct bug *bug, const char *folder)
{
    page_add(report, "<ul>");
    LIST_EACH (stack, bug->stacks) {
        page_add(report, "<li><code>");
        page_add_text(report, words_join(report->arena, stack->frames, " < "));
        page_add(report, "</code> ");
        add_download(report, string_format(report->arena, "%s/stacks/%s", folder, stack->id), "input");
    }
    page_add(report, "</ul>\n");
}

static void add_bug(struct report *report, const struct bug *bug)
{
    struct arena *arena = report->arena;
    const char *folder = bug_folder(arena, bug);
    page_add(report, "<details class=\"bug\"><summary><b>");
    page_add_text(report, bug->kind);
    page_add(report, "</b><code>");
    page_add_text(report, bug_headline(arena, bug) + strlen(bug->kind));
    page_add(report, "</code> <span>%s</span></summary>\n<p>", severity_name(bug->severity));
    page_add_text(report, bug_text_details(arena, bug));
    if (bug->is_unchecked)
        page_add_text(report, string_format(arena, "; %s", bug_text_unchecked(arena, bug)));
    page_add(report, ".\n<p>To run the program on ");
    add_download(report, path_join(arena, folder, "input"), "its input");
    page_add(report, ", use <code>");
    page_add_text(report, folder);
    page_add(report, "/reproduce</code>.\n");
    if (bug->stacks.count > 1)
        add_stacks(report, bug, folder);
    page_add(report, "<pre>");
    add_lines(report, bug->report);
    page_add(report, "</pre></details>\n");
}

static void add_bugs(struct report *report)
{
    static const char *const headings[BUG_SECTION_COUNT] = {
        "Bugs, the worst first", "Crashes that need the labelled build", "Unconfirmed accesses",
        "Arithmetic faults", "Fixed"};
    const struct bugs *bugs = report->campaign->context;
    if (bugs->list.count == 0)
        page_add(report, "<h2>Bugs</h2>\n");
    LIST_EACH (bug, bugs->list) {
        if (bug == bugs->list.items || bug_section(*bug) != bug_section(bug[-1]))
            page_add(report, "<h2>%s</h2>\n", headings[bug_section(*bug)]);
        add_bug(report, *bug);
    }
    if (bugs->unreproduced > 0)
        page_add(report,
                 "<p>%zu of the inputs in <code>crashes/</code> did not crash again when run alone.\n",
                 bugs->unreproduced);
    else if (bugs->list.count == 0)
        page_add(report, "<p>No crash was found.\n");
}

bool html_write_with_bugs(const struct advice *advice, const struct bugs *bugs, const char *folder,
                          struct error *error)
{
    return html_write(advice, bugs ? &(struct html_campaign){bugs->folder, add_bugs, bugs} : NULL, folder,
                      error);
}
