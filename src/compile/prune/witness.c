/* Local search: take a root that is false, and push the value that it needs down to one unknown. */
#include "compile/prune/question.h"

enum { MOST_MOVES = 300, MOVES_BETWEEN_RESTARTS = 30 };

struct search {
    const struct question *question;
    wide values[QUESTION_MOST_STEPS];
    uint64_t random;
};

static uint64_t next_random(struct search *search)
{
    search->random = search->random * 6364136223846793005U + 1442695040888963407U;
    return search->random ^ (search->random >> 32);
}

static uint64_t choose(struct search *search, uint64_t count)
{
    return (next_random(search) >> 16) % count;
}

static wide clamp(struct bounds bounds, wide value)
{
    return value < bounds.low ? bounds.low : value > bounds.high ? bounds.high : value;
}

static wide any_value(struct search *search, struct bounds bounds)
{
    const wide choices[] = {bounds.low, bounds.high, (wide)choose(search, 4), (wide)choose(search, 40) - 8,
                            bounds.low + next_random(search) % (bounds.high - bounds.low + 1)};
    return clamp(bounds, choices[choose(search, COUNT_OF(choices))]);
}

static void evaluate(struct search *search)
{
    const struct step *steps = search->question->steps;
    wide *values = search->values;
    for (uint16_t i = 0; i < search->question->step_count; i++) {
        const struct step *step = &steps[i];
        if (step->kind == TERM_CONVERSION)
            values[i] = sort_wrap(step->sort, values[step->left]);
        else if (step->kind == TERM_OPERATION)
            values[i] =
                sort_apply(steps[step->left].sort, values[step->left], step->operation, values[step->right]);
    }
}

/* A value for one operand that is likely to give the wanted result while the other stays. */
static wide invert(struct search *search, const struct step *step, bool is_left, wide wanted)
{
    uint16_t chosen = is_left ? step->left : step->right;
    struct bounds bounds = search->question->steps[chosen].bounds;
    wide own = search->values[chosen], other = search->values[is_left ? step->right : step->left];
    wide slack = choose(search, 2) ? 0 : (wide)choose(search, 9);
    switch (step->operation) {
    case OP_EQUAL:
        return wanted ? other : any_value(search, bounds);
    case OP_LESS:
        return clamp(bounds, other + (is_left == (wanted != 0) ? -1 : 1) * (wanted + slack));
    case OP_ADD:
        return wanted - other;
    case OP_SUBTRACT:
        return is_left ? wanted + other : other - wanted;
    case OP_MULTIPLY:
        return other ? wanted / other : any_value(search, bounds);
    case OP_BIT_XOR:
        return wanted ^ other;
    case OP_BIT_AND:
        return (own & ~other) | wanted;
    case OP_BIT_OR:
        return wanted & (own | ~other);
    default:
        break;
    }
    if (!is_left)
        return any_value(search, bounds);
    if (step->operation == OP_REMAINDER)
        return wanted + other * slack;
    enum operation inverse = step->operation == OP_DIVIDE       ? OP_MULTIPLY
                             : step->operation == OP_SHIFT_LEFT ? OP_SHIFT_RIGHT
                                                                : OP_SHIFT_LEFT;
    return sort_apply(step->sort, wanted, inverse, other);
}

static bool chooses_left(struct search *search, const struct step *step, wide wanted)
{
    const struct step *steps = search->question->steps;
    if (steps[step->left].kind == TERM_CONSTANT || steps[step->right].kind == TERM_CONSTANT)
        return steps[step->right].kind == TERM_CONSTANT;
    bool is_logic = step->sort.bits == 1 && !operation_is_comparison(step->operation);
    if (is_logic && search->values[step->left] != search->values[step->right])
        return search->values[step->left] != wanted;
    return choose(search, 2);
}

static void push_down(struct search *search, uint16_t index, wide wanted)
{
    const struct step *steps = search->question->steps;
    while (steps[index].kind != TERM_UNKNOWN && steps[index].kind != TERM_CONSTANT) {
        const struct step *step = &steps[index];
        bool is_left = step->kind == TERM_CONVERSION || chooses_left(search, step, wanted);
        bool is_logic =
            step->sort.bits == 1 && (step->operation == OP_BIT_AND || step->operation == OP_BIT_OR);
        if (step->kind == TERM_OPERATION && !is_logic)
            wanted = invert(search, step, is_left, wanted);
        index = is_left ? step->left : step->right;
        wanted = sort_wrap(steps[index].sort, wanted);
    }
    struct bounds bounds = steps[index].bounds;
    search->values[index] = choose(search, 8) ? clamp(bounds, wanted) : any_value(search, bounds);
}

bool question_has_witness(const struct question *question)
{
    struct search search;
    search.question = question;
    search.random = 1;
    for (unsigned move = 0; move < MOST_MOVES; move++) {
        for (uint16_t i = 0; i < question->step_count && move % MOVES_BETWEEN_RESTARTS == 0; i++)
            search.values[i] = move == 0 || question->steps[i].kind != TERM_UNKNOWN
                                   ? clamp(question->steps[i].bounds, 0)
                                   : any_value(&search, question->steps[i].bounds);
        evaluate(&search);
        uint16_t failing = 0, failures = 0;
        for (uint16_t i = 0; i < question->root_count; i++)
            if (!search.values[question->roots[i]] && choose(&search, ++failures) == 0)
                failing = question->roots[i];
        if (failures == 0)
            return true;
        push_down(&search, failing, 1);
    }
    return false;
}
