/* The C that makes a file write its record. coverage/replay/record.h describes the record. */
#ifndef FINECOV_COMPILE_REWRITE_RECORD_TEXT_H
#define FINECOV_COMPILE_REWRITE_RECORD_TEXT_H

#include "base/list.h"
#include "base/text.h"

struct record_shape {
    size_t site_count, label_count, counter_count;
    bool has_closest;
    struct text description;
};

/* What runtime/measure/measure.c needs before it, but for the system calls and the description. */
void record_text_add_constants(const struct record_shape *shape, struct text *output);
void record_text_add_description(const struct record_shape *shape, struct text *output);

struct unlabelled_file {
    const char *name, *reason;
};

/* A header for C and C++, by which the files of a call that get no labels record just that. */
const char *record_text_of_unlabelled(struct arena *arena, const struct unlabelled_file *files, size_t count);

#endif
