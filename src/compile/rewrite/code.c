#include "compile/rewrite/code.h"

#include <inttypes.h>
#include <string.h>

static void add_constant(struct text *text, const struct predicate *constant)
{
    struct type type = constant->type;
    int64_t value = (int64_t)constant->value;
    if (type.kind == TYPE_INT && value > INT32_MIN) {
        text_add_format(text, "%" PRId64, value);
    } else if (type.kind == TYPE_UNSIGNED) {
        text_add_format(text, "%" PRIu64 "u", constant->value);
    } else if (type.is_signed && value < 0) {
        /* The most negative value cannot be written as a negated literal. */
        text_add_format(text, "(%s)(-%" PRId64 " - 1)", type_spelling(type), -(value + 1));
    } else {
        text_add_format(text, "(%s)%" PRIu64 "u", type_spelling(type), constant->value);
    }
}

static void add_floating_comparison(struct text *text, const struct predicate *predicate,
                                    const char *const *names)
{
    static const char *const builtins[OP_COUNT] = {[OP_LESS] = "isless",
                                                   [OP_LESS_EQUAL] = "islessequal",
                                                   [OP_GREATER] = "isgreater",
                                                   [OP_GREATER_EQUAL] = "isgreaterequal"};
    const struct predicate *left = predicate->left;
    if (predicate->operation == OP_LESS && left->kind == PREDICATE_OPERAND &&
        predicate_is(predicate->right, false)) {
        /* The negative numbers lie between minus zero and minus infinity. */
        const char *name = names[left->index];
        int stem = (int)strcspn(name, ".");
        if (left->type.kind == TYPE_FLOAT)
            text_add_format(text, "(%.*s.bits > 0x80000000u) & (%.*s.bits <= 0xff800000u)", stem, name, stem,
                            name);
        else if (left->type.kind == TYPE_DOUBLE)
            text_add_format(text, "(%.*s.bits > 0x8000000000000000u) & (%.*s.bits <= 0xfff0000000000000u)",
                            stem, name, stem, name);
        else
            text_add_format(text, "__builtin_signbitl(%s) && __builtin_isless(%s, 0.0L)", name, name);
        return;
    }
    text_add_format(text, "__builtin_%s(", builtins[predicate->operation]);
    code_add_predicate(text, left, names, false);
    text_add(text, ", ");
    code_add_predicate(text, predicate->right, names, false);
    text_add(text, ")");
}

/* With & and |, a label is one branch. Each further one would cost the fuzzer's build a counter. */
static void add_logical(struct text *text, const struct predicate *predicate, const char *const *names)
{
    code_add_predicate(text, predicate->left, names, predicate->left->operation != predicate->operation);
    text_add(text, predicate->operation == OP_AND ? " & " : " | ");
    code_add_predicate(text, predicate->right, names, true);
}

static const char *code_of(struct arena *arena, const struct predicate *predicate, const char *const *names)
{
    struct text text = {.arena = arena};
    code_add_predicate(&text, predicate, names, true);
    return text_string(&text);
}

bool code_needs_hidden_zero(const struct predicate *predicate)
{
    if (!predicate || !predicate->left)
        return false;
    bool is_division = predicate->operation == OP_DIVIDE || predicate->operation == OP_REMAINDER;
    return (is_division && predicate->right->kind != PREDICATE_CONSTANT) ||
           code_needs_hidden_zero(predicate->left) || code_needs_hidden_zero(predicate->right);
}

bool code_has_bound(const struct predicate *predicate)
{
    return predicate &&
           (predicate->is_bound || code_has_bound(predicate->left) || code_has_bound(predicate->right));
}

/* Operands that would trap are moved by one, which takes no branch. The predicate ignores the result then. */
static void add_division(struct text *text, const struct predicate *predicate, const char *const *names)
{
    const char *left = code_of(text->arena, predicate->left, names),
               *right = code_of(text->arena, predicate->right, names);
    bool is_constant = predicate->right->kind == PREDICATE_CONSTANT;
    if (!is_constant) {
        left = string_format(text->arena, "(%s ^ %s)", left, names[CODE_HIDDEN_ZERO]);
        right = string_format(text->arena, "(%s ^ %s)", right, names[CODE_HIDDEN_ZERO]);
    }
    if (predicate->type.is_signed && (!is_constant || predicate->right->value == UINT64_MAX))
        text_add_format(text, "(%s + ((%s == %s) & (%s == -1)))", left, left,
                        code_of(text->arena, predicate_minimum(text->arena, predicate->type), names), right);
    else
        text_add(text, left);
    text_add_format(text, " %s ", operation_spelling(predicate->operation));
    if (is_constant)
        text_add(text, right);
    else
        text_add_format(text, "(%s + !%s)", right, right);
}

static void add_arithmetic(struct text *text, const struct predicate *predicate, const char *const *names)
{
    enum operation operation = predicate->operation;
    bool can_overflow = predicate->type.is_signed &&
                        (operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_MULTIPLY ||
                         operation == OP_SHIFT_LEFT || operation == OP_NEGATE);
    /* One unsigned operand makes the whole operation wrap. */
    if (can_overflow)
        text_add_format(text, "(%s)(", type_spelling(predicate->type));
    text_add(text, predicate->right ? "" : "-");
    if (can_overflow)
        text_add_format(text, "(%s)", type_spelling(type_unsigned(predicate->type)));
    code_add_predicate(text, predicate->left, names, true);
    if (predicate->right) {
        bool is_masked = operation_is_shift(operation) && predicate->right->kind != PREDICATE_CONSTANT;
        text_add_format(text, " %s %s", operation_spelling(operation), is_masked ? "(" : "");
        code_add_predicate(text, predicate->right, names, true);
        if (is_masked)
            text_add_format(text, " & %d)", predicate->type.bits - 1);
    }
    text_add(text, can_overflow ? ")" : "");
}

/* Narrowed values are only ever compared with each other, so the bits that would be stored stand for them. */
static void add_conversion(struct text *text, const struct predicate *predicate, const char *const *names)
{
    bool widens = predicate->type.bits > predicate->left->type.bits;
    if (widens)
        text_add_format(text, "(%s)", type_spelling(predicate->type));
    code_add_predicate(text, predicate->left, names, true);
    if (predicate->type.kind == TYPE_BOOL)
        text_add(text, " != 0");
    else if (!widens)
        text_add_format(text, " & %#" PRIx64 "u",
                        UINT64_MAX >> (predicate->type.bits < 64 ? 64 - predicate->type.bits : 0));
}

void code_add_predicate(struct text *text, const struct predicate *predicate, const char *const *names,
                        bool is_nested)
{
    if (predicate->kind == PREDICATE_CONSTANT) {
        bool is_hidden = predicate->is_bound && names[CODE_HIDDEN_ZERO];
        text_add(text, is_hidden ? "(" : "");
        add_constant(text, predicate);
        if (is_hidden)
            text_add_format(text, " ^ %s)", names[CODE_HIDDEN_ZERO]);
        return;
    }
    if (predicate->kind == PREDICATE_OPERAND) {
        text_add(text, names[predicate->index]);
        return;
    }
    enum operation operation = predicate->operation;
    text_add(text, is_nested ? "(" : "");
    if (predicate->kind == PREDICATE_STATE)
        text_add_format(text, "%s %s %u", names[predicate->index], operation_spelling(operation),
                        predicate->state);
    else if (predicate->kind == PREDICATE_CONVERSION)
        add_conversion(text, predicate, names);
    else if (operation == OP_AND || operation == OP_OR)
        add_logical(text, predicate, names);
    else if (operation == OP_DIVIDE || operation == OP_REMAINDER)
        add_division(text, predicate, names);
    else if (type_is_floating(predicate->left->type) && operation != OP_EQUAL && operation != OP_NOT_EQUAL)
        add_floating_comparison(text, predicate, names);
    else
        add_arithmetic(text, predicate, names);
    text_add(text, is_nested ? ")" : "");
}
