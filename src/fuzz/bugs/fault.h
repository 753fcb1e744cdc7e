/* What went wrong in one run, and where. */
#ifndef FINECOV_FUZZ_BUGS_FAULT_H
#define FINECOV_FUZZ_BUGS_FAULT_H

#include "fuzz/bugs/symbols.h"

enum severity { SEVERITY_HIGH, SEVERITY_MEDIUM, SEVERITY_LOW, SEVERITY_COUNT };

/* The faulty line. Any of the three may be unknown, which is NULL or 0. */
struct fault_place {
    const char *function, *file;
    long line;
};

struct fault {
    const char *kind;   /* such as heap-buffer-overflow or SEGV */
    const char *report; /* for people */
    const char *access; /* "READ", "WRITE" or NULL */
    size_t access_size; /* 0 if unknown */
    bool is_near_null;
    bool is_undefined;   /* UBSan reported it, so it need not have harmed memory */
    bool is_unconfirmed; /* as a search build says */

    /* fault_locate sets the rest. */
    string_list frames; /* the innermost that are the program's own, as "function file:line" */
    struct fault_place place;
    uint64_t line_text; /* a hash of the faulty line without its spaces, or 0 if its source cannot be read */
    uint64_t identity;  /* equal for faults of one family on one line, which are one bug */
    uint64_t stack_identity; /* equal if the two callers of that line are the same too */
    uint64_t top;            /* a hash of the innermost line and its two callers, whatever the kind */
    uint64_t top_identity;   /* the same with the kind. Experiments count by it */
};

typedef LIST(struct fault) fault_list;

/* The kind must be set. Paths below `root` are made relative. */
void fault_locate(struct arena *arena, frame_list stack, const char *root, struct fault *fault);

/* "function file:line", or what is known of that. */
const char *fault_describe_frame(struct arena *arena, const struct frame *frame, const char *root);

/* One access out of bounds shows as one kind or another, as the addresses fall, so those are all of the
 * family "bounds". Those to what is gone are of the family "freed". Any other kind is its own family. */
const char *fault_family(const char *kind);
bool fault_is_access(const char *kind);

/* An overflow, a shift, a division or a conversion, as UBSan names them. */
bool fault_is_arithmetic(const char *kind);

/* The checks of UBSan that every sanitized build of a campaign has, beside AddressSanitizer. */
#define FAULT_USUAL_CHECKS "signed-integer-overflow,shift,integer-divide-by-zero"

/* Which word of --sanitize shows this kind of UBSan's. It is "address" for the usual checks. */
const char *fault_sanitizer_of_undefined(const char *kind);

/* Past the bounds of something, which harms nothing. */
bool fault_only_reads(const struct fault *fault);

enum severity fault_severity(const struct fault *fault);
const char *severity_name(enum severity severity);

#endif
