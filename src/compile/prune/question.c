#include "compile/prune/question.h"

enum { MOST_SEARCHED_GUARDS = 128, ROUNDS = 2 };

static uint16_t add_step(struct question *question, struct term *term)
{
    if (term->stamp == question->stamp)
        return (uint16_t)term->place;
    struct step step = {term->bounds, term->kind, term->operation, term->sort, 0, 0};
    if (term->left)
        step.left = add_step(question, term->left);
    if (term->right)
        step.right = add_step(question, term->right);
    term->stamp = question->stamp;
    term->place = question->step_count;
    question->steps[question->step_count] = step;
    return question->step_count++;
}

static bool add_root(struct question *question, struct term *truth, const struct fact *guard)
{
    if (question->root_count == COUNT_OF(question->roots) ||
        question->step_count + truth->size > QUESTION_MOST_STEPS)
        return false;
    question->guards[question->root_count] = guard;
    question->roots[question->root_count++] = add_step(question, truth);
    return true;
}

static bool shares_unknown(const struct question *question, const struct term *term)
{
    if (term->stamp == question->stamp)
        return term->kind != TERM_CONSTANT;
    return (term->left && shares_unknown(question, term->left)) ||
           (term->right && shares_unknown(question, term->right));
}

static bool has_guard(const struct question *question, const struct fact *guard)
{
    for (uint16_t i = 1; i < question->root_count; i++)
        if (question->guards[i] == guard)
            return true;
    return false;
}

/* The second round takes in guards that bear on the claim only through other guards. */
bool question_pose(struct question *question, const struct fact *guards, struct term *claim)
{
    question->stamp++;
    question->step_count = question->root_count = 0;
    if (!add_root(question, claim, NULL))
        return false;
    uint64_t unknowns = claim->unknowns;
    for (unsigned round = 0; round < ROUNDS && (round == 0 || question->root_count > 1); round++) {
        const struct fact *guard = guards;
        for (unsigned i = 0; guard && i < MOST_SEARCHED_GUARDS; i++, guard = guard->parent)
            if ((guard->truth->unknowns & unknowns) && !has_guard(question, guard) &&
                shares_unknown(question, guard->truth) && add_root(question, guard->truth, guard))
                unknowns |= guard->truth->unknowns;
    }
    return true;
}
