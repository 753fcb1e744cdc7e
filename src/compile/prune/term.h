/* Values as expressions over unknowns. Equal terms are one object, so pointers compare them. A truth is a
 * term of one bit. */
#ifndef FINECOV_COMPILE_PRUNE_TERM_H
#define FINECOV_COMPILE_PRUNE_TERM_H

#include "compile/prune/bounds.h"

enum term_kind { TERM_CONSTANT, TERM_UNKNOWN, TERM_CONVERSION, TERM_OPERATION };

struct term {
    struct bounds bounds; /* whatever the guards; a constant's value */
    struct term *left, *right;
    struct term *next_in_bucket;
    const struct refinement *refinement; /* facts.c: what the current guards say of it */
    uint64_t unknowns;                   /* bit `number % 64` of each unknown in it */
    uint32_t number;
    uint32_t size;         /* as a tree */
    uint32_t stamp, place; /* question.c: the latest question that has it, and where */
    enum term_kind kind;
    enum operation operation; /* as sort_apply takes them */
    struct sort sort;
    bool is_tainted; /* it may come from undefined behaviour, so two tests of it need not agree */
    bool is_foreign; /* it comes from memory or a call, and so may have overflowed where we do not see it */
    bool is_counter; /* an unknown at the head of a loop */
};

/* Empty when only `arena` is set. */
struct terms {
    struct arena *arena;
    struct term **buckets;
    uint32_t bucket_count, count;
};

struct term *term_constant(struct terms *terms, struct sort sort, wide value);
struct term *term_truth(struct terms *terms, bool value);

/* A new one each time. */
struct term *term_unknown(struct terms *terms, struct sort sort, struct bounds bounds, bool is_tainted);
struct term *term_unknown_truth(struct terms *terms);

struct term *term_convert(struct terms *terms, struct term *operand, struct sort sort);

/* Takes every binary operator of C, with && and || for truths. The right side is converted to the left's
 * sort. */
struct term *term_apply(struct terms *terms, struct term *left, enum operation operation, struct term *right);

/* The truth itself, or its negation. */
struct term *term_is(struct terms *terms, struct term *truth, bool value);
struct term *term_nonzero(struct terms *terms, struct term *operand);

#endif
