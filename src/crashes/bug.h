/* A group of inputs that fail in the same way. */
#ifndef FINECOV_CRASHES_BUG_H
#define FINECOV_CRASHES_BUG_H

#include "base/list.h"

enum bug_class {
    BUG_CRASH,    /* of a build without labels */
    BUG_SILENT,   /* a sanitizer reports it, and no crash of the fuzzer's led to it */
    BUG_LABELLED, /* only a build with labels crashes */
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

#endif
