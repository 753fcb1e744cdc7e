/* The state of one rewriting, shared by the files of this folder. */
#ifndef FINECOV_REWRITE_WRITER_H
#define FINECOV_REWRITE_WRITER_H

#include "rewrite/rewrite.h"

/* Captured values live in plain locals, declared at the top of the function and shared by its statements.
 * Unlike ({ }), the comma expressions that fill them end no object's life. There is a pool for each spellable
 * type, and two more. */
enum { POOL_STATE = TYPE_OTHER, POOL_TARGET = TYPE_RECORD };

struct temporaries {
    uint32_t used[TYPE_KIND_COUNT], declared[TYPE_KIND_COUNT];
};

/* A site that is being written. */
struct probe {
    const struct site *site;
    size_t site_index, first_label; /* in the measuring record */
    const char **names;             /* of the temporaries that hold its operands or states */
};

struct writer {
    struct arena *arena;
    const struct source *source;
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
};

/* Copy the source up to the start, or the end, of the span. What is written next stands there. */
void writer_move_before(struct writer *writer, struct span span);
void writer_move_after(struct writer *writer, struct span span);

void writer_add(struct writer *writer, const char *format, ...) PRINTF_LIKE(2);

/* Writes the node's text a second time, without labels. */
void writer_repeat(struct writer *writer, const struct node *node);

/* After our own line ends: tells the compiler which line it is really on. */
void writer_restore_line(struct writer *writer);

/* The name of a free temporary. */
const char *writer_temporary(struct writer *writer, unsigned pool);

/* Declarations of all temporaries that the current scope has used. */
const char *writer_declarations(struct writer *writer);

/* rewrite.c: writes the node with the sites at and below it. */
void write_node(struct writer *writer, const struct node *node);

/* write_capture.c, write_decision.c and write_argument.c: write the probe's node, captured. */
void write_value(struct writer *writer, struct probe *probe);
void write_operands(struct writer *writer, struct probe *probe);
void write_argument(struct writer *writer, struct probe *probe);
void write_decision(struct writer *writer, struct probe *probe);

#endif
