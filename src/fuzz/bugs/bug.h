/* A faulty line, with the inputs that show it. */
#ifndef FINECOV_FUZZ_BUGS_BUG_H
#define FINECOV_FUZZ_BUGS_BUG_H

#include "fuzz/bugs/fault.h"

/* The surest first. */
enum bug_class {
    BUG_CRASH,       /* a fuzzer or the search took it for a crash, and it happens without labels */
    BUG_SILENT,      /* a sanitizer reports it, and no crash led to it */
    BUG_LABELLED,    /* only a build with labels crashes */
    BUG_UNCONFIRMED, /* a memory label is true, of an access that AddressSanitizer lets pass */
    BUG_ARITHMETIC,  /* UBSan reports it, and the user has not asked for UBSan */
    BUG_CLASS_COUNT
};

/* One way to the faulty line. */
struct bug_stack {
    const char *id; /* the name of its input in the bug's stacks/ */
    string_list frames;
};

struct bug {
    const char *id;
    string_list aliases; /* the ids of bugs that have turned out to be this one */
    uint64_t identity;   /* as a fault has it. It changes when the line moves, and the id does not */
    enum bug_class class;
    bool is_fixed;
    bool is_unchecked; /* this run lacks the build or the settings that would tell whether it is fixed */
    LIST(struct bug_stack) stacks;
    size_t input_count;

    /* The rest describe the input that stands for the bug: the smallest of the worst. */
    const char *kind, *access;
    size_t access_size;
    enum severity severity;
    struct fault_place place;
    uint64_t line_text; /* as a fault has it */
    string_list frames;
    const char *report;
    size_t size, earlier_count; /* of the inputs that have to run before it */
    bool is_minimised;
    const char *label, *label_words; /* NULL until they are looked for, and empty if there is none */
    const char *needs;               /* among what a subject detects */
    const char *settings;            /* of the campaign; NULL if they are not known */
    const char *build;               /* the name of its copy in programs/, or NULL */
};

typedef LIST(struct bug *) bug_list;

struct bugs {
    const char *folder; /* of the campaign; absolute */
    bug_list list;
    size_t unreproduced; /* crashes that did not happen again on any build */
};

const char *bug_class_name(enum bug_class class);

/* Its own, below that of the campaign. */
const char *bug_folder(struct arena *arena, const struct bug *bug);

/* The absolute path of a file in that folder. */
const char *bug_path(struct arena *arena, const struct bugs *bugs, const struct bug *bug, const char *name);

/* Such as "heap-buffer-overflow in parse a.c:7, WRITE of 4 bytes". */
const char *bug_headline(struct arena *arena, const struct bug *bug);

/* Whether --fail-on-crash counts it. */
bool bug_fails_job(const struct bug *bug);
size_t bugs_count_failing(const struct bugs *bugs);

/* The lists in which bugs are shown. */
enum bug_section {
    BUGS_OPEN,
    BUGS_LABELLED,
    BUGS_UNCONFIRMED,
    BUGS_ARITHMETIC,
    BUGS_FIXED,
    BUG_SECTION_COUNT
};

enum bug_section bug_section(const struct bug *bug);

/* By section, and then the worst first. */
void bugs_sort(struct bugs *bugs);

#endif
