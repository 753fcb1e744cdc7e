#include "compile/prune/solver.h"

#include "base/hash.h"

#include <z3.h>

enum { RESOURCE_LIMIT = 20000 };

struct solver {
    Z3_context context; /* made at the first question, since that takes milliseconds */
};

typedef Z3_ast (*binary_maker)(Z3_context, Z3_ast, Z3_ast);

/* For unsigned operands, and for signed ones. */
static const binary_maker makers[OP_COUNT][2] = {
    [OP_ADD] = {Z3_mk_bvadd, Z3_mk_bvadd},           [OP_SUBTRACT] = {Z3_mk_bvsub, Z3_mk_bvsub},
    [OP_MULTIPLY] = {Z3_mk_bvmul, Z3_mk_bvmul},      [OP_DIVIDE] = {Z3_mk_bvudiv, Z3_mk_bvsdiv},
    [OP_REMAINDER] = {Z3_mk_bvurem, Z3_mk_bvsrem},   [OP_SHIFT_LEFT] = {Z3_mk_bvshl, Z3_mk_bvshl},
    [OP_SHIFT_RIGHT] = {Z3_mk_bvlshr, Z3_mk_bvashr}, [OP_BIT_AND] = {Z3_mk_bvand, Z3_mk_bvand},
    [OP_BIT_OR] = {Z3_mk_bvor, Z3_mk_bvor},          [OP_BIT_XOR] = {Z3_mk_bvxor, Z3_mk_bvxor},
    [OP_LESS] = {Z3_mk_bvult, Z3_mk_bvslt},          [OP_EQUAL] = {Z3_mk_eq, Z3_mk_eq},
};

struct solver *solver_new(struct arena *arena)
{
    return ARENA_NEW(arena, struct solver);
}

void solver_free(struct solver *solver)
{
    if (solver->context)
        Z3_del_context(solver->context);
    solver->context = NULL;
}

uint64_t solver_version(void)
{
    return hash_pair(hash_string(Z3_get_full_version()), RESOURCE_LIMIT);
}

static Z3_ast number(Z3_context context, struct sort sort, wide value)
{
    return Z3_mk_unsigned_int64(context, (uint64_t)sort_wrap((struct sort){sort.bits, false}, value),
                                Z3_mk_bv_sort(context, sort.bits));
}

static Z3_ast make_unknown(Z3_context context, Z3_solver problem, const struct step *step, int index)
{
    struct sort sort = step->sort;
    struct bounds limits = bounds_of_sort(sort);
    Z3_ast unknown =
        Z3_mk_const(context, Z3_mk_int_symbol(context, index), Z3_mk_bv_sort(context, sort.bits));
    binary_maker at_most = sort.is_signed ? Z3_mk_bvsle : Z3_mk_bvule;
    if (step->bounds.low > limits.low)
        Z3_solver_assert(context, problem,
                         at_most(context, number(context, sort, step->bounds.low), unknown));
    if (step->bounds.high < limits.high)
        Z3_solver_assert(context, problem,
                         at_most(context, unknown, number(context, sort, step->bounds.high)));
    return unknown;
}

static Z3_ast make_conversion(Z3_context context, Z3_ast operand, struct sort from, struct sort to)
{
    if (to.bits <= from.bits)
        return Z3_mk_extract(context, to.bits - 1U, 0, operand);
    return (from.is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(context, (unsigned)(to.bits - from.bits),
                                                              operand);
}

static void make_steps(Z3_context context, Z3_solver problem, const struct question *question, Z3_ast *made)
{
    for (uint16_t i = 0; i < question->step_count; i++) {
        const struct step *step = &question->steps[i];
        struct sort operands = question->steps[step->left].sort;
        if (step->kind == TERM_CONSTANT)
            made[i] = number(context, step->sort, step->bounds.low);
        else if (step->kind == TERM_UNKNOWN)
            made[i] = make_unknown(context, problem, step, i);
        else if (step->kind == TERM_CONVERSION)
            made[i] = make_conversion(context, made[step->left], operands, step->sort);
        else
            made[i] =
                makers[step->operation][operands.is_signed](context, made[step->left], made[step->right]);
        if (operation_is_comparison(step->operation))
            made[i] =
                Z3_mk_ite(context, made[i], number(context, TRUTH_SORT, 1), number(context, TRUTH_SORT, 0));
    }
}

static uint16_t roots_in_core(Z3_context context, Z3_solver problem, const Z3_ast *switches, uint16_t count)
{
    uint16_t roots = 0;
    Z3_ast_vector core = Z3_solver_get_unsat_core(context, problem);
    Z3_ast_vector_inc_ref(context, core);
    for (unsigned i = 0; i < Z3_ast_vector_size(context, core); i++)
        for (uint16_t root = 0; root < count; root++)
            roots |= (uint16_t)((Z3_ast_vector_get(context, core, i) == switches[root]) << root);
    Z3_ast_vector_dec_ref(context, core);
    return roots;
}

static Z3_context context_of(struct solver *solver)
{
    if (!solver->context) {
        Z3_config config = Z3_mk_config();
        Z3_set_param_value(config, "model", "false");
        solver->context = Z3_mk_context(config);
        Z3_del_config(config);
        Z3_set_error_handler(solver->context, NULL);
    }
    return solver->context;
}

static void set_limit(Z3_context context, Z3_solver problem)
{
    Z3_params parameters = Z3_mk_params(context);
    Z3_params_inc_ref(context, parameters);
    Z3_params_set_uint(context, parameters, Z3_mk_string_symbol(context, "rlimit"), RESOURCE_LIMIT);
    Z3_solver_set_params(context, problem, parameters);
    Z3_params_dec_ref(context, parameters);
}

struct answer solver_ask(struct solver *solver, const struct question *question)
{
    Z3_context context = context_of(solver);
    Z3_solver problem = Z3_mk_simple_solver(context);
    Z3_solver_inc_ref(context, problem);
    set_limit(context, problem);
    Z3_ast made[QUESTION_MOST_STEPS] = {0}, switches[COUNT_OF(question->roots)];
    make_steps(context, problem, question, made);
    for (uint16_t i = 0; i < question->root_count; i++) {
        switches[i] = Z3_mk_const(context, Z3_mk_int_symbol(context, QUESTION_MOST_STEPS + i),
                                  Z3_mk_bool_sort(context));
        Z3_ast holds = Z3_mk_eq(context, made[question->roots[i]], number(context, TRUTH_SORT, 1));
        Z3_solver_assert(context, problem, Z3_mk_implies(context, switches[i], holds));
    }
    struct answer answer = {0};
    if (Z3_solver_check_assumptions(context, problem, question->root_count, switches) == Z3_L_FALSE)
        answer = (struct answer){true, roots_in_core(context, problem, switches, question->root_count)};
    Z3_solver_dec_ref(context, problem);
    return answer;
}
