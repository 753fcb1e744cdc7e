/* Reading what sanitizers report. */
#ifndef FINECOV_CRASHES_FAULT_H
#define FINECOV_CRASHES_FAULT_H

#include "base/list.h"

#include <stdint.h>

/* The sanitizers' option that makes them print stacks as faults_parse reads them. */
#define FAULT_STACK_OPTION "stack_trace_format='#frame\t%n\t%f\t%s\t%l\t%m\t%o'"

struct fault {
    const char *kind;   /* such as heap-buffer-overflow or SEGV */
    string_list frames; /* the innermost that are the program's own, as "function file:line" */
    const char *report; /* for people */
    bool is_undefined;  /* UBSan reported it, so it need not have harmed memory */
    bool only_reads;    /* past the bounds of something */
    uint64_t place;     /* a hash of `frames` */
    uint64_t addresses; /* a hash of the kind and the stack that needs no symbols, and holds for one build */
    uint64_t identity;  /* equal for faults that are taken to have one cause */
};

typedef LIST(struct fault) fault_list;

/* The reports in a program's standard error, in order. Paths below `root` are made relative. */
fault_list faults_parse(struct arena *arena, const char *errors, const char *root);

/* For a program that died without a report. */
struct fault fault_of_signal(struct arena *arena, int signal_number, const char *errors);

#endif
