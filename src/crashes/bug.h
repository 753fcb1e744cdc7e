/* A group of inputs that fail in the same way. */
#ifndef FINECOV_CRASHES_BUG_H
#define FINECOV_CRASHES_BUG_H

#include "base/error.h"
#include "base/list.h"

enum bug_class {
    BUG_CRASH,       /* of a build without labels, or of a search build */
    BUG_SILENT,      /* a sanitizer reports it, and no crash of the fuzzer's led to it */
    BUG_LABELLED,    /* only a build with labels crashes */
    BUG_UNCONFIRMED, /* a memory label is true, of an access that AddressSanitizer would let pass */
    BUG_CLASS_COUNT
};

struct bug {
    const char *id; /* the name of its folder */
    enum bug_class class;
    const char *kind;
    string_list frames;
    size_t input_count;
    size_t size; /* of the smallest input */
    const char *report, *command;
};

typedef LIST(struct bug *) bug_list;

struct bugs {
    bug_list list;
    size_t unreproduced; /* crashes that did not happen again on any build */
};

/* Fills the bug's own folder with `input`, `report.txt` and `reproduce`. */
bool bug_write(struct arena *arena, const struct bug *bug, const char *folder, const struct text *input,
               struct error *error);

/* By class. */
void bugs_sort(struct bugs *bugs);

/* The members of summary.json, each after a comma. */
void bugs_add_json(struct text *json, const struct bugs *bugs);

/* On standard output. `folder` is that of the campaign. */
void bugs_print(struct arena *arena, const struct bugs *bugs, const char *folder);

#endif
