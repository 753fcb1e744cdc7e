/* Ending a run at a fault. The engine goes on with its next input; otherwise the program aborts with a
 * message. */
#ifndef FINECOV_RUNTIME_STOP_H
#define FINECOV_RUNTIME_STOP_H

#include "interface.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bad_access {
    struct __finecov_unit *unit;
    unsigned site, label; /* the label is the one that is true */
    size_t size, object_size;
    intptr_t offset;    /* in the object */
    const void *caller; /* the address in the program to which the check returns */
    bool is_variable;
    bool is_unconfirmed; /* it lies within another block, to which the pointer may belong after all */
};

_Noreturn void stop_at_access(const struct bad_access *access);
_Noreturn void stop_at_free(const char *kind, const char *explanation, const void *caller);

/* The program cannot run at all. The message ends with the cure. */
_Noreturn void stop_for_failure(const char *message);

/* From now on a crash is reported in this file, as control.h describes. */
void stop_report_to(const char *path);

/* A crash that has no place of its own is put down to the site that was last visited. */
void stop_note_visit(const struct __finecov_unit *unit, unsigned site);

#endif
