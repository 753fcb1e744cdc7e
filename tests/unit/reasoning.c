/* Intervals, simplification, guards, the witness search and Z3, each against trying every value of 4-bit
 * unknowns. */
#include "compile/prune/solver.h"
#include "unit.h"

enum { BITS = 4, UNKNOWNS = 2, CASES = 1 << (BITS * UNKNOWNS) };

/* A term, and its value in each case as computed without any simplification. */
struct sample {
    struct term *term;
    wide values[CASES];
};

struct lab {
    struct facts facts;
    struct sample unknowns[UNKNOWNS];
    uint64_t random;
};

static unsigned pick(struct lab *lab, unsigned count)
{
    lab->random = lab->random * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(lab->random >> 33) % count;
}

static void start(struct lab *lab, struct arena *arena, uint64_t seed)
{
    *lab = (struct lab){.facts.terms.arena = arena, .random = seed};
    for (unsigned i = 0; i < UNKNOWNS; i++) {
        struct sort sort = {BITS, pick(lab, 2)};
        lab->unknowns[i].term = term_unknown(&lab->facts.terms, sort, bounds_of_sort(sort), false);
        for (unsigned j = 0; j < CASES; j++)
            lab->unknowns[i].values[j] = sort_wrap(sort, j >> (BITS * i));
    }
}

static void combine(struct lab *lab, struct sample *left, enum operation operation,
                    const struct sample *right)
{
    struct sort sort = left->term->sort;
    left->term = term_apply(&lab->facts.terms, left->term, operation, right->term);
    for (unsigned i = 0; i < CASES; i++) {
        wide one = left->values[i], other = sort_wrap(sort, right->values[i]);
        left->values[i] = operation == OP_LESS_EQUAL      ? one <= other
                          : operation == OP_GREATER       ? one > other
                          : operation == OP_GREATER_EQUAL ? one >= other
                          : operation == OP_NOT_EQUAL     ? one != other
                                                          : sort_apply(sort, one, operation, other);
    }
}

static void make_value(struct lab *lab, unsigned depth, struct sample *sample)
{
    unsigned kind = pick(lab, depth == 0 ? 3 : 8);
    struct sort sort = {(uint8_t)(BITS - 1 + pick(lab, 4)), pick(lab, 2)};
    if (kind < UNKNOWNS) {
        *sample = lab->unknowns[kind];
    } else if (kind == UNKNOWNS) {
        sample->term = term_constant(&lab->facts.terms, sort, (wide)pick(lab, 8) - 2);
        for (unsigned i = 0; i < CASES; i++)
            sample->values[i] = sample->term->bounds.low;
    } else if (kind == UNKNOWNS + 1) {
        make_value(lab, depth - 1, sample);
        sample->term = term_convert(&lab->facts.terms, sample->term, sort);
        for (unsigned i = 0; i < CASES; i++)
            sample->values[i] = sort_wrap(sort, sample->values[i]);
    } else {
        struct sample right;
        make_value(lab, depth - 1, sample);
        make_value(lab, depth - 1, &right);
        combine(lab, sample, OP_ADD + pick(lab, pick(lab, 2) ? 4 : OP_BIT_XOR), &right);
    }
}

static void make_truth(struct lab *lab, unsigned depth, struct sample *sample)
{
    struct sample right;
    bool is_logical = depth > 0 && pick(lab, 2);
    void (*make)(struct lab *, unsigned, struct sample *) = is_logical ? make_truth : make_value;
    make(lab, is_logical ? depth - 1 : pick(lab, 3), sample);
    make(lab, is_logical ? depth - 1 : pick(lab, 2), &right);
    combine(lab, sample, is_logical ? OP_BIT_AND + pick(lab, 2) : OP_LESS + pick(lab, 6), &right);
}

/* Narrows `holds` by a new guard, and returns whether the cheap reasoning took it for possible. */
static bool add_guard(struct lab *lab, const struct fact **guards, bool *holds)
{
    struct sample guard;
    make_truth(lab, 2, &guard);
    for (unsigned i = 0; i < CASES; i++)
        holds[i] &= guard.values[i] != 0;
    return facts_assume(&lab->facts, guards, guard.term, NULL, true);
}

static void bounds_hold_under_guards(void **state)
{
    unsigned refuted = 0;
    for (uint64_t seed = 0; seed < 6000; seed++) {
        struct lab lab;
        start(&lab, *state, seed);
        const struct fact *guards = NULL, *aside = NULL;
        bool holds[CASES], ignored[CASES] = {0};
        for (unsigned i = 0; i < CASES; i++)
            holds[i] = true;
        bool is_possible = add_guard(&lab, &guards, holds);
        aside = guards;
        is_possible = is_possible && add_guard(&lab, &guards, holds);
        add_guard(&lab, &aside, ignored);
        refuted += !is_possible;
        struct sample value;
        make_value(&lab, 2, &value);
        struct bounds bounds = facts_bounds(&lab.facts, guards, value.term);
        for (unsigned i = 0; i < CASES; i++)
            assert_true(!holds[i] || (is_possible && bounds_contain(bounds, value.values[i])));
    }
    assert_in_range(refuted, 500, 3000);
}

static void search_and_solver_agree_with_trying_everything(void **state)
{
    struct solver *solver = solver_new(*state);
    unsigned impossible = 0, possible = 0, found = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct lab lab;
        struct sample claim;
        struct question question = {0};
        start(&lab, *state, seed);
        make_truth(&lab, 2, &claim);
        bool is_possible = false;
        for (unsigned i = 0; i < CASES; i++)
            is_possible |= claim.values[i] != 0;
        assert_true(question_pose(&question, NULL, claim.term));
        assert_int_equal(solver_ask(solver, &question).is_impossible, !is_possible);
        bool has_witness = question_has_witness(&question);
        assert_true(is_possible || !has_witness);
        impossible += !is_possible;
        possible += is_possible;
        found += has_witness;
    }
    solver_free(solver);
    assert_in_range(impossible, 25, 250);
    assert_in_range(found, possible * 9 / 10, possible);
}

static void mutants_that_outgrow_are_never_equal(void **state)
{
    for (uint64_t seed = 0; seed < 3000; seed++) {
        struct lab lab;
        start(&lab, *state, seed);
        const struct fact *guards = NULL;
        bool holds[CASES];
        for (unsigned i = 0; i < CASES; i++)
            holds[i] = true;
        struct sample sum, right, mutant;
        make_value(&lab, 1, &sum);
        make_value(&lab, 0, &right);
        mutant = sum;
        combine(&lab, &sum, OP_ADD, &right);
        combine(&lab, &mutant, OP_SUBTRACT + pick(&lab, 3), &right);
        combine(&lab, &sum, OP_EQUAL, &mutant);
        add_guard(&lab, &guards, holds);
        struct bounds bounds = facts_bounds(&lab.facts, guards, sum.term);
        for (unsigned i = 0; i < CASES; i++)
            assert_true(!holds[i] || bounds_contain(bounds, sum.values[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(bounds_hold_under_guards),
                                       TEST(search_and_solver_agree_with_trying_everything),
                                       TEST(mutants_that_outgrow_are_never_equal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
