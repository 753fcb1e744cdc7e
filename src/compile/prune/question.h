/* Whether a claim can hold together with the guards that bear on it, as plain data. Two places with the same
 * logic give the same question, whatever their names and lines. */
#ifndef FINECOV_COMPILE_PRUNE_QUESTION_H
#define FINECOV_COMPILE_PRUNE_QUESTION_H

#include "compile/prune/facts.h"

enum { QUESTION_MOST_STEPS = 256, QUESTION_MOST_GUARDS = 12 };

/* A term. Its operands are earlier steps. */
struct step {
    struct bounds bounds;
    enum term_kind kind;
    enum operation operation;
    struct sort sort;
    uint16_t left, right;
};

struct question {
    struct step steps[QUESTION_MOST_STEPS];
    uint16_t step_count, root_count;
    uint16_t roots[1 + QUESTION_MOST_GUARDS];            /* the steps that must be true: the claim first */
    const struct fact *guards[1 + QUESTION_MOST_GUARDS]; /* of each root but the first */
    uint32_t stamp;
};

struct answer {
    bool is_impossible; /* else it is possible, or not known */
    uint16_t roots;     /* if so, a bit for each of some roots that are enough to show it */
};

/* False if the claim is too large. `question` starts zeroed, and is used for all claims of one function. */
bool question_pose(struct question *question, const struct fact *guards, struct term *claim);

/* Whether a quick, seeded search finds values that make every root true. It spares most calls to the solver.
 */
bool question_has_witness(const struct question *question);

#endif
