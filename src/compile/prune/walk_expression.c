/* Expressions: their values, and the guards that tests give. */
#include "compile/prune/results.h"
#include "compile/prune/walk.h"
#include "label/label.h"
#include "label/syntax/effects.h"

#include <string.h>

/* A larger term is replaced by an unknown with its bounds. */
enum { LARGEST_TERM = 32, MOST_REMEMBERED_READS = 32 };

static struct term *anything(struct walk *walk, struct type type, bool is_tainted)
{
    struct sort sort = sort_of(type);
    struct bounds bounds = bounds_of_sort(type.kind == TYPE_BOOL && !is_tainted ? TRUTH_SORT : sort);
    return sort.bits ? term_unknown(&walk->facts.terms, sort, bounds, is_tainted) : NULL;
}

/* Compilers fold `x * 4 / 4` to x, so bounds on what follows from an overflow hold only below a small mask.
 */
enum { LARGEST_TRUSTED_MASK = 0xffff };

static struct term *anything_foreign(struct walk *walk, struct type type, bool is_tainted)
{
    struct term *term = anything(walk, type, is_tainted);
    if (term)
        term->is_foreign = term->sort.is_signed && term->sort.bits >= 32;
    return term;
}

/* In `s->end > x`, the compiler may know that s->end is x + 1. A loop's counter is not what its limit is made
 * from. */
static bool may_be_made_from(const struct term *term, const struct term *other)
{
    while (other->kind == TERM_CONVERSION)
        other = other->left;
    return term->is_foreign && term->sort.is_signed && other->kind != TERM_CONSTANT && !other->is_counter;
}

static bool is_small_mask(const struct term *term, enum operation operation)
{
    return operation == OP_BIT_AND && term->kind == TERM_CONSTANT &&
           bounds_within(term->bounds, (struct bounds){0, LARGEST_TRUSTED_MASK});
}

/* A floating value that does not fit an integer is undefined, so what comes from no term is tainted. */
static struct term *convert(struct walk *walk, struct term *value, struct type from, struct type to)
{
    struct terms *terms = &walk->facts.terms;
    if (sort_of(to).bits == 0)
        return NULL;
    if (!value)
        return anything(walk, to, to.kind != TYPE_POINTER);
    /* Compilers may compute `(long)(x + 1)` in the wider type. */
    if (value->is_tainted && value->sort.bits >= 32 && sort_of(to).bits > value->sort.bits &&
        !bounds_within(value->bounds, (struct bounds){0, LARGEST_TRUSTED_MASK}))
        return anything(walk, to, true);
    if (to.kind == TYPE_BOOL && from.kind != TYPE_BOOL)
        value = term_nonzero(terms, value);
    else if ((from.kind == TYPE_POINTER) != (to.kind == TYPE_POINTER))
        return anything(walk, to, value->is_tainted);
    return term_convert(terms, value, sort_of(to));
}

static struct term *compute(struct walk *walk, const struct path *path, struct term *left,
                            enum operation operation, struct term *right, struct type type)
{
    if (!left || !right || !path->is_live)
        return anything(walk, type, true);
    struct terms *terms = &walk->facts.terms;
    if (operation_is_comparison(operation))
        return sort_equals(left->sort, right->sort) && !may_be_made_from(left, right) &&
                       !may_be_made_from(right, left)
                   ? term_convert(terms, term_apply(terms, left, operation, right), sort_of(type))
                   : anything(walk, type, true);
    if ((left->is_tainted && !is_small_mask(right, operation)) ||
        (right->is_tainted && !is_small_mask(left, operation)))
        return anything(walk, type, true);
    bool is_total =
        (operation >= OP_BIT_AND && operation <= OP_BIT_XOR) || (!type.is_signed && operation <= OP_MULTIPLY);
    /* Arithmetic on pointers may leave the object, and compilers fold it as if it did not. */
    bool is_defined = type_is_integer(type) && sort_equals(left->sort, sort_of(type)) &&
                      (is_total || bounds_define(left->sort, facts_bounds(&walk->facts, path->guards, left),
                                                 operation, facts_bounds(&walk->facts, path->guards, right)));
    return is_defined ? term_apply(terms, left, operation, right) : anything(walk, type, true);
}

/* What one operand shows says nothing in the next, which may have been evaluated first. */
void walk_children(struct walk *walk, const struct node *node, struct path *path)
{
    const struct path before = *path;
    bool is_unordered = locals_are_unordered_in(node) || node->kind == NODE_OPAQUE;
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (node_is_expression(node->children[i]))
            walk_expression(walk, node->children[i], path);
        else
            walk_statement(walk, node->children[i], path);
        if (is_unordered && before.is_live && !path->is_live)
            *path = path_from_anywhere(walk);
        if (is_unordered && path->is_live)
            path->guards = facts_shared(before.guards, path->guards);
    }
}

static struct term *converted_child(const struct walk *walk, const struct node *node, uint32_t index)
{
    return walk->observations[node->children[index]->number].converted;
}

static struct term *read_memory(struct walk *walk, const struct node *lvalue)
{
    if (walk->remembers_reads)
        LIST_EACH (read, walk->reads)
            if (node_equals(read->lvalue, lvalue))
                return read->term;
    /* A _Bool may hold neither 0 nor 1, and a local that is not followed may not be initialised. */
    bool may_be_undefined = lvalue->type.kind == TYPE_BOOL ||
                            (effects_is_private(lvalue) && !node_variable(lvalue)->is_parameter);
    struct term *term = anything_foreign(walk, lvalue->type, may_be_undefined);
    if (walk->remembers_reads && walk->reads.count < MOST_REMEMBERED_READS)
        LIST_PUSH(walk->lasting, walk->reads, (struct known_read){lvalue, term});
    return term;
}

static struct term *read_lvalue(struct walk *walk, const struct node *lvalue, const struct path *path)
{
    const struct local *local = locals_named(&walk->locals, lvalue);
    if (!local)
        return read_memory(walk, lvalue);
    const struct binding *binding = path_binding(path, local);
    walk->observations[lvalue->number].origin = binding ? binding->origin : NULL;
    return binding ? binding->term : anything(walk, lvalue->type, true);
}

static struct term *walk_store(struct walk *walk, const struct node *node, struct path *path)
{
    const struct node *target = node->children[0];
    walk_children(walk, node, path);
    struct term *old = NULL, *stored = NULL;
    if (node->operation == OP_NONE) {
        stored = convert(walk, converted_child(walk, node, 1), node->children[1]->converted, target->type);
    } else {
        bool is_step = node->kind == NODE_INCREMENT;
        struct type type = is_step || target->type.kind == TYPE_POINTER
                               ? type_promoted(target->type)
                               : site_operand_type(node, CAPTURE_OPERANDS, 0);
        old = walk->observations[target->number].value = read_lvalue(walk, target, path);
        struct term *right = is_step ? term_constant(&walk->facts.terms, sort_of(INT_TYPE), 1)
                                     : converted_child(walk, node, 1);
        stored = compute(walk, path, convert(walk, old, target->type, type), node->operation, right, type);
        stored = convert(walk, stored, type, target->type);
    }
    const struct local *local = locals_named(&walk->locals, target);
    if (local)
        path_bind(walk, path, (struct binding){local, stored, node});
    /* gcc may read a volatile target again for the value. */
    if (target->is_volatile || target->is_type_uncertain)
        return anything(walk, node->type, false);
    bool is_postfix = node->kind == NODE_INCREMENT && node->span.first == target->span.first;
    return convert(walk, is_postfix ? old : stored, target->type, node->type);
}

static struct term *walk_condition(struct walk *walk, const struct node *node, struct path *path)
{
    bool acts = node->effects & EFFECTS_OF_ACTING, remembered = walk->remembers_reads;
    uint32_t guarded_before = walk->guarded_values;
    walk->remembers_reads = remembered && !acts;
    struct term *value = walk_expression(walk, node, path);
    walk->observations[node->number].leans_on_guards = walk->guarded_values != guarded_before;
    walk->remembers_reads = remembered;
    if (acts)
        walk->reads.count = 0;
    if (node->kind == NODE_CONSTANT && node->has_truth && !node->is_doubtful)
        return term_truth(&walk->facts.terms, node->is_true);
    if (value && !value->is_tainted)
        return term_nonzero(&walk->facts.terms, value);
    walk->tainted_tests++;
    return term_unknown_truth(&walk->facts.terms);
}

static struct term *walk_part_of_test(struct walk *walk, const struct node *node, struct path *path,
                                      struct path *if_false)
{
    struct terms *terms = &walk->facts.terms;
    node = node_core(node);
    if (!decision_is_connective(node)) {
        struct term *truth = walk->observations[node->number].truth = walk_condition(walk, node, path);
        *if_false = *path;
        path_assume(walk, if_false, truth, node, false);
        path_assume(walk, path, truth, node, true);
        return truth;
    }
    walk_observe(walk, node, path);
    if (node->kind == NODE_NOT) {
        *if_false = *path;
        return term_is(terms, walk_part_of_test(walk, node->children[0], if_false, path), false);
    }
    bool is_and = node->operation == OP_AND;
    struct term *left = walk_part_of_test(walk, node->children[0], path, if_false);
    struct path *decided = is_and ? if_false : path, early = *decided;
    if (!is_and)
        *path = *if_false;
    struct term *truth =
        term_apply(terms, left, node->operation, walk_part_of_test(walk, node->children[1], path, if_false));
    path_merge(walk, decided, &early, node);
    path_assume(walk, decided, truth, node, !is_and);
    return truth;
}

struct term *walk_test(struct walk *walk, const struct node *node, struct path *path, struct path *if_false)
{
    bool remembered = walk->remembers_reads;
    if (!remembered)
        walk->reads.count = 0;
    walk->remembers_reads = true;
    struct term *truth = walk_part_of_test(walk, node, path, if_false);
    walk->remembers_reads = remembered;
    return truth;
}

static struct term *walk_connective(struct walk *walk, const struct node *node, struct path *path)
{
    uint32_t tainted_before = walk->tainted_tests;
    struct path if_false;
    struct term *truth = walk_test(walk, node, path, &if_false);
    path_merge(walk, path, &if_false, node);
    if (walk->tainted_tests != tainted_before)
        truth = term_unknown(&walk->facts.terms, TRUTH_SORT, bounds_of_sort(TRUTH_SORT), true);
    return type_is_integer(node->type) ? term_convert(&walk->facts.terms, truth, sort_of(node->type)) : NULL;
}

static struct term *walk_choice(struct walk *walk, const struct node *node, struct path *path)
{
    const struct node *body = node_part(node, ROLE_BODY);
    struct path if_false;
    walk_test(walk, node->children[0], path, &if_false);
    struct term *one = body ? walk_expression(walk, body, path) : NULL;
    struct term *other = walk_expression(walk, node_part(node, ROLE_ELSE), &if_false);
    struct term *value = !path->is_live      ? other
                         : !if_false.is_live ? one
                                             : path_either(walk, path, one, &if_false, other);
    path_merge(walk, path, &if_false, node);
    walk->guarded_values++;
    return value;
}

static struct term *apply_unary(struct walk *walk, const struct node *node, const struct path *path)
{
    struct term *operand = converted_child(walk, node, 0);
    if (!operand || node->operation == OP_PLUS)
        return operand;
    /* ~x is -1 - x, which never overflows. */
    struct term *from =
        term_constant(&walk->facts.terms, operand->sort, node->operation == OP_NEGATE ? 0 : -1);
    return compute(walk, path, from, OP_SUBTRACT, operand, node->type);
}

static struct term *apply_binary(struct walk *walk, const struct node *node, const struct path *path)
{
    if (!node_is_comparison(node) && node->children[0]->converted.kind == TYPE_POINTER)
        return anything(walk, node->type, true);
    if (!type_is_integer(node->type) && node->type.kind != TYPE_POINTER)
        return NULL;
    return compute(walk, path, converted_child(walk, node, 0), node->operation,
                   converted_child(walk, node, 1), node->type);
}

static struct term *value_of_statements(const struct walk *walk, const struct node *block)
{
    const struct node *last = block->child_count > 0 ? block->children[block->child_count - 1] : block;
    return last->kind == NODE_EXPRESSION_STATEMENT ? converted_child(walk, last, 0) : NULL;
}

static struct term *value_of_call(struct walk *walk, const struct node *node, struct path *path)
{
    if (node->never_returns)
        *path = (struct path){0};
    const char *name = node->children[0]->kind == NODE_FUNCTION ? node->children[0]->name : "";
    const struct result *result = map_find(walk->results, name, strlen(name));
    if (result && result->is_bounded) {
        struct term *term = term_unknown(&walk->facts.terms, result->sort, result->bounds, false);
        term->is_foreign = result->is_foreign;
        return term;
    }
    /* Compilers know these, and that some arguments make them undefined, as INT_MIN does abs. */
    bool is_builtin = string_starts_with(name, "__builtin_") ||
                      string_equals(name + strspn(name, "l"), "abs") || string_equals(name, "imaxabs");
    return anything_foreign(walk, node->type, is_builtin);
}

/* NULL where the node may have any value, even an undefined one. */
static struct term *walk_operation(struct walk *walk, const struct node *node, struct path *path)
{
    walk_children(walk, node, path);
    if (node_is_lvalue(node))
        return node->is_read ? read_lvalue(walk, node, path) : NULL;
    switch (node->kind) {
    case NODE_PARENTHESES:
    case NODE_COMMA:
        return converted_child(walk, node, node->child_count - 1);
    case NODE_SELECTION:
        return node->child_count == 1 && !node->is_doubtful ? converted_child(walk, node, 0) : NULL;
    case NODE_EXPECT:
    case NODE_CAST:
        return convert(walk, converted_child(walk, node, 0), node->children[0]->converted, node->type);
    case NODE_UNARY:
        return apply_unary(walk, node, path);
    case NODE_BINARY:
        return apply_binary(walk, node, path);
    case NODE_STATEMENTS:
        return value_of_statements(walk, node->children[0]);
    case NODE_CALL:
        return value_of_call(walk, node, path);
    default:
        return anything(walk, node->type, node->kind != NODE_ADDRESS);
    }
}

static struct term *value_of_constant(struct walk *walk, const struct node *node)
{
    struct sort sort = sort_of(node->converted);
    if (sort.bits && !node->is_doubtful && (node->has_value || (node->has_truth && !node->is_true)))
        return term_constant(&walk->facts.terms, sort, node->has_value ? node->value : 0);
    return anything(walk, node->converted, node->is_doubtful || node->converted.kind != TYPE_POINTER);
}

static struct term *walk_by_kind(struct walk *walk, const struct node *node, struct path *path)
{
    if (node->kind == NODE_LOGICAL || node->kind == NODE_NOT)
        return walk_connective(walk, node, path);
    if (node->kind == NODE_CHOICE)
        return walk_choice(walk, node, path);
    if (node_is_store(node))
        return walk_store(walk, node, path);
    return walk_operation(walk, node, path);
}

struct term *walk_expression(struct walk *walk, const struct node *node, struct path *path)
{
    struct observation *observation = walk_observe(walk, node, path);
    if (node->kind == NODE_CONSTANT)
        return observation->converted = value_of_constant(walk, node);
    struct term *value = walk_by_kind(walk, node, path);
    if (node_is_lvalue(node) && !node->is_read && node->converted.kind != TYPE_POINTER)
        return NULL;
    if (node->is_type_uncertain || (value && !sort_equals(value->sort, sort_of(node->type))))
        value = NULL;
    if (value && value->size > LARGEST_TERM) {
        bool is_foreign = value->is_foreign;
        value = term_unknown(&walk->facts.terms, value->sort, facts_bounds(&walk->facts, path->guards, value),
                             value->is_tainted);
        value->is_foreign = is_foreign;
        walk->guarded_values++;
    }
    if (!value && node->type.kind == TYPE_POINTER)
        value = anything(walk, node->type, true);
    observation->value = value;
    return observation->converted =
               node->is_type_uncertain ? NULL : convert(walk, value, node->type, node->converted);
}
