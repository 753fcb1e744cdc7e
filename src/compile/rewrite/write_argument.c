/* Evaluates a user's predicate from a copy of its text, behind tests that keep it from trapping:
 *
 *     FINECOV_LABEL(a / p->n == 3)    ((p) && (p->n) && ... && (t = !!(a / p->n == 3), P, 1), sizeof(...))
 *
 * The predicate has no side effects, so the tests may repeat its parts. Each is written with " && " after it.
 */
#include "compile/rewrite/code.h"
#include "compile/rewrite/probe.h"
#include "label/syntax/range.h"

static void guard_arithmetic(const struct writer *writer, const struct node *node, struct text *tests)
{
    static const char *const builtins[OP_COUNT] = {
        [OP_ADD] = "add", [OP_SUBTRACT] = "sub", [OP_NEGATE] = "sub", [OP_MULTIPLY] = "mul"};
    struct type type = node->type;
    const char *name = type_spelling(type), *unsigned_name = type_spelling(type_unsigned(type)),
               *left = node->kind == NODE_UNARY ? "0" : writer_text_of(writer, node->children[0]),
               *right = writer_text_of(writer, node->children[node->child_count - 1]);
    if (builtins[node->operation]) {
        text_add_format(tests, "!__builtin_%s_overflow((%s)%s, (%s)%s, &(%s){0}) && ",
                        builtins[node->operation], name, left, name, right, name);
    } else if (operation_is_shift(node->operation)) {
        text_add_format(tests, "%s >= 0 && %s < %d && ", right, right, type.bits);
        if (type.is_signed && node->operation == OP_SHIFT_LEFT)
            text_add_format(tests, "!((%s)%s >> (%d - %s)) && ", unsigned_name, left, type.bits - 1, right);
    } else {
        text_add_format(tests, "%s && ", right);
        if (type.is_signed)
            text_add_format(tests, "!((%s)%s == (%s)1 << %d && (%s)%s == -1) && ", unsigned_name, left,
                            unsigned_name, type.bits - 1, name, right);
    }
}

static bool follows_pointers(const struct node *node)
{
    return node->kind == NODE_DEREFERENCE || node->kind == NODE_MEMBER || node->kind == NODE_ELEMENT ||
           node->kind == NODE_CALL || (node->kind == NODE_BINARY && node->type.kind == TYPE_POINTER);
}

/* For `a[i]`, `a + i` and `a - i`. An address may lie just past the end, unless it is followed. */
static void guard_index(const struct writer *writer, const struct node *node, struct text *tests)
{
    const struct node *address = node->kind == NODE_ELEMENT ? node_shell(node)->parent : node;
    bool may_be_end =
        (address == node || address->kind == NODE_ADDRESS) && !follows_pointers(node_shell(address)->parent);
    for (uint32_t i = 0; i < node->child_count; i++) {
        uint64_t count = node->children[i]->elements;
        /* A member of one element may be the end of a structure that is allocated larger. */
        if (count > (node_without_parentheses(node->children[i])->kind == NODE_MEMBER))
            text_add_format(
                tests, "%s(unsigned long long)%s < %lluu && ", node->operation == OP_SUBTRACT ? "-" : "",
                writer_text_of(writer, node->children[1 - i]), (unsigned long long)count + may_be_end);
    }
}

static const char *guards_of(const struct writer *writer, const struct node *node);

/* An operand that may be skipped is tested only when it is not. */
static void guard_branches(const struct writer *writer, const struct node *node, struct text *tests)
{
    const char *if_true = "", *if_false = "";
    for (uint32_t i = 1; i < node->child_count; i++) {
        bool is_true = node->operation == OP_AND || node->children[i]->role == ROLE_BODY;
        *(is_true ? &if_true : &if_false) = guards_of(writer, node->children[i]);
    }
    text_add(tests, guards_of(writer, node->children[0]));
    if (if_true[0] || if_false[0])
        text_add_format(tests, "(%s ? %s1 : %s1) && ", writer_text_of(writer, node->children[0]), if_true,
                        if_false);
}

static const char *guards_of(const struct writer *writer, const struct node *node)
{
    struct text tests = {.arena = writer->arena};
    if (node->kind == NODE_LOGICAL || node->kind == NODE_CHOICE) {
        guard_branches(writer, node, &tests);
        return text_string(&tests);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct node *child = node->children[i];
        text_add(&tests, guards_of(writer, child));
        if (follows_pointers(node) && child->type.kind == TYPE_POINTER)
            text_add_format(&tests, "%s && ", writer_text_of(writer, child));
    }
    if (node->kind == NODE_ELEMENT || (node->kind == NODE_BINARY && node->type.kind == TYPE_POINTER))
        guard_index(writer, node, &tests);
    if ((node->kind == NODE_BINARY || node->kind == NODE_UNARY) && type_is_integer(node->type) &&
        type_is_integer(node->children[0]->converted) && !range_is_always_defined(node))
        guard_arithmetic(writer, node, &tests);
    return text_string(&tests);
}

void write_argument(struct writer *writer, struct probe *probe)
{
    const struct node *node = probe->site->node, *argument = node->arguments[0];
    probe->names = ARENA_ARRAY(writer->arena, const char *, CODE_HIDDEN_ZERO + 1);
    probe->names[0] = writer_temporary(writer, site_operand_type(node, CAPTURE_ARGUMENT, 0).kind);
    writer_move_before(writer, node->span);
    writer_add(writer, "(%s(%s = %s%s, ", guards_of(writer, argument), probe->names[0],
               node->arguments[1] ? "" : "!!", writer_text_of(writer, argument));
    probe_write(writer, probe);
    text_add(writer->output, "1), ");
    writer_move_after(writer, node->span);
    text_add(writer->output, ")");
}
