/* The table of criteria. A new criterion is a file that defines `criterion_NAME`, and a row here. */
#ifndef FINECOV_LABEL_CRITERIA_H
#define FINECOV_LABEL_CRITERIA_H

#include "base/error.h"

#include <stdint.h>

#define CRITERIA(ROW)                                                                        \
    ROW(fc, "each function entered")                                                         \
    ROW(sc, "each statement reached")                                                        \
    ROW(dc, "each decision true and false")                                                  \
    ROW(cc, "each condition true and false")                                                 \
    ROW(mcc, "each combination of a decision's conditions")                                  \
    ROW(abs, "each signed value read is negative")                                           \
    ROW(aor, "another arithmetic operator would differ")                                     \
    ROW(cor, "&& in place of ||, or the reverse, would differ")                              \
    ROW(ror, "another comparison would differ")                                              \
    ROW(ncc, "each pair of a decision's conditions, in each combination")                    \
    ROW(gacc, "each condition decides its decision, both ways")                              \
    ROW(boundary, "operands that are equal or one apart; sizes and indexes at their limits") \
    ROW(fault, "overflow, lost bits, bad divisors, shifts, indexes and lengths")             \
    ROW(steps, "ever closer to an overflow, an array's end or a huge length")                \
    ROW(cases, "the value of a switch is that of each case, and of none")                    \
    ROW(memory, "an access is out of bounds, or to a freed block; search builds only")       \
    ROW(user, "those of finecov.h and FINECOV_LABELS; always on")

enum criterion {
#define ROW(name, summary) CRITERION_##name,
    CRITERIA(ROW)
#undef ROW
        CRITERION_COUNT
};

/* A bit for each criterion. */
typedef uint32_t criteria_set;

#define CRITERIA_DEFAULT "mcc,wm"
#define CRITERIA_OF_SEARCH "dcc,cases,fault,memory"

const char *criterion_name(enum criterion criterion);

/* CRITERION_COUNT if none has this name. */
enum criterion criterion_named(const char *name);

bool criteria_has(criteria_set set, enum criterion criterion);

/* Reads names of criteria and of their groups, in any letter case, separated by commas or spaces. `origin` is
 * the option or variable that the list came from. */
bool criteria_parse(const char *list, const char *origin, criteria_set *set, struct error *error);

/* A line for each criterion and group, for --help. */
void criteria_add_help(struct text *text);

#endif
