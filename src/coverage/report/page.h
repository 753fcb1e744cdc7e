/* What the html_ files share. All of the user's text goes through text_add_html. */
#ifndef FINECOV_COVERAGE_REPORT_PAGE_H
#define FINECOV_COVERAGE_REPORT_PAGE_H

#include "coverage/advice/advice.h"
#include "coverage/advice/source_lines.h"
#include "coverage/report/groups.h"
#include "coverage/report/html.h"

/* A source is cut into pages, so that none is slow to open. */
struct source_page {
    const struct file_lines *file;
    int64_t first_line;
};

struct report {
    struct arena *arena;
    const struct advice *advice;
    const struct html_campaign *campaign; /* or NULL */
    const struct coverage *coverage;
    const char *folder;
    struct source_lines sources;
    LIST(struct source_page) pages; /* by file and line */
    struct text page;               /* the one that is being written */
    struct error *error;
};

/* html.c */
void page_add(struct report *report, const char *format, ...) PRINTF_LIKE(2);
void page_add_text(struct report *report, const char *string);
void page_add_code(struct report *report, const char *string);

/* With what it has between backquotes as code. */
void page_add_sentence(struct report *report, const char *string);

void page_start(struct report *report, const char *title);
bool page_write(struct report *report, const char *name);

/* A link to the line, or just the words if its file has no page. Without words, it shows the place. */
void page_add_link(struct report *report, struct graph_line place, const char *words);

/* The predicate, or what stands for one that always holds. */
void page_add_predicate(struct report *report, const struct label_row *label);

/* The path, cut short where AFL++ says how it made the input. */
void page_add_input(struct report *report, const char *path);

/* html_source.c */
void html_plan_sources(struct report *report);
bool html_write_sources(struct report *report);

/* html_overview.c */
bool html_write_overview(struct report *report, bool has_dictionary);

/* html_coverage.c */
void html_add_coverage(struct report *report);
bool html_write_functions(struct report *report);

/* html_advice.c */
void html_add_blockers(struct report *report, bool has_dictionary);
void html_add_misses(struct report *report);

/* html_curve.c */
void html_add_curve(struct report *report);

#endif
