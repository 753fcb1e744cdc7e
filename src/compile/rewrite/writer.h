/* The state of one rewriting, shared by the files of this folder. */
#ifndef FINECOV_COMPILE_REWRITE_WRITER_H
#define FINECOV_COMPILE_REWRITE_WRITER_H

#include "compile/rewrite/rewrite.h"

/* Captured values live in plain locals, declared at the top of the function and shared by its statements.
 * Unlike ({ }), the comma expressions that fill them end no object's life. There is a pool for each spellable
 * type, and two more. */
enum { POOL_STATE = TYPE_OTHER, POOL_TARGET = TYPE_RECORD };

struct temporaries {
    uint32_t used[TYPE_KIND_COUNT], declared[TYPE_KIND_COUNT];
};

/* Text that goes around a node and all its labels, once the writer gets there. */
struct surround {
    const struct node *node;
    const char *before, *after;
};

/* A site that is being written. */
struct probe {
    const struct site *site;
    size_t site_index, first_label; /* in the measuring record */
    const char **names;             /* of the temporaries that hold its operands or states */
    struct search_probe *search;    /* in search mode */
};

struct writer {
    struct arena *arena;
    const struct source *source;
    const struct dialect *dialect;
    struct rewrite_options options;
    struct text *output;
    size_t copied;      /* how much of the source text is in the output */
    uint32_t position;  /* a token on the line that is being written */
    const char *prefix; /* of our names: one that the program does not use */
    bool is_clang, avoids_asm;
    bool checks_threads; /* ThreadSanitizer is in use */
    struct temporaries temporaries;
    uint32_t open_expressions;
    site_list sites;
    size_t next_site, next_label;
    const struct outline *outline;
    size_t next_counter, label_count;
    LIST(struct surround) surrounds;
    struct search_unit *search; /* in search mode */
};

/* Copy the source up to the start, or the end, of the span. What is written next stands there. */
void writer_move_before(struct writer *writer, struct span span);
void writer_move_after(struct writer *writer, struct span span);

void writer_add(struct writer *writer, const char *format, ...) PRINTF_LIKE(2);

/* Writes the node's text a second time, without labels. */
void writer_repeat(struct writer *writer, const struct node *node);

/* The same text in parentheses, as a string. */
const char *writer_text_of(const struct writer *writer, const struct node *node);

/* For a node that is yet to be written. Of two for one node, the later is the outer. */
void writer_surround(struct writer *writer, const struct node *node, const char *before, const char *after);

/* After our own line ends: tells the compiler which line it is really on. */
void writer_restore_line(struct writer *writer);

/* The name of a free temporary. */
const char *writer_temporary(struct writer *writer, unsigned pool);

/* Declarations of all temporaries that the current scope has used. */
const char *writer_declarations(struct writer *writer);

/* rewrite.c: writes the node with the sites at and below it. */
void write_node(struct writer *writer, const struct node *node);

/* write_capture.c, write_decision.c, write_argument.c and write_access.c: write the probe's node, captured.
 */
void write_value(struct writer *writer, struct probe *probe);
void write_operands(struct writer *writer, struct probe *probe);
void write_argument(struct writer *writer, struct probe *probe);
void write_decision(struct writer *writer, struct probe *probe);
void write_access(struct writer *writer, const struct probe *probe);
void write_buffers(struct writer *writer, const struct probe *probe);

#endif
