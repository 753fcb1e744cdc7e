/* A report that is written as HTML and Markdown at once, with its tables as CSV. All that it is given is
 * plain text, except charts. */
#ifndef FINECOV_EXPERIMENT_STUDY_DOCUMENT_H
#define FINECOV_EXPERIMENT_STUDY_DOCUMENT_H

#include "base/error.h"
#include "base/table.h"

struct attachment {
    const char *name, *contents;
};

struct document {
    struct arena *arena;
    struct text html, markdown;
    LIST(struct attachment) attachments;
};

struct document document_start(struct arena *arena, const char *title);
void document_add_heading(struct document *document, const char *heading);
void document_add_paragraph(struct document *document, const char *format, ...) PRINTF_LIKE(2);
void document_add_warning(struct document *document, const char *format, ...) PRINTF_LIKE(2);
void document_add_listing(struct document *document, const char *lines);

/* The first row has the headings, and short rows end with empty cells. */
void document_add_table(struct document *document, const struct table *table);

/* Links to the table as NAME.csv. */
void document_attach_table(struct document *document, const char *name, const struct table *table);

/* Shows it, and keeps it as NAME.svg. */
void document_add_chart(struct document *document, const char *name, const char *svg);

/* As index.html and report.md, in place of what the folder held. */
bool document_write(struct document *document, const char *folder, struct error *error);

#endif
