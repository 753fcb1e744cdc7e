#include "compile/rewrite/search_probe.h"

#include "compile/rewrite/branches.h"
#include "compile/rewrite/code.h"
#include "compile/rewrite/comparison.h"
#include "compile/rewrite/distance.h"
#include "compile/rewrite/operands.h"
#include "compile/rewrite/search_unit.h"

#include <inttypes.h>

struct search_probe {
    const char **gaps; /* temporaries, if a decision has labels that need several conditions */
    struct comparison comparison;
    const char *values[COMPARISON_MOST_OPERANDS]; /* of the operands of the condition that is being written */
};

/* A function for one gate, and the call of it, in the making. */
struct gate {
    struct writer *writer;
    const struct probe *probe;
    size_t index;
    struct text parameters, arguments, body;
    const char **names, **gaps; /* within the function */
    const char *kept[2];        /* the words that operands.h describes, or NULL */
};

static bool is_behind(const struct writer *writer, const struct site *site, const struct label *label,
                      size_t gate)
{
    return search_unit_gate_of(site, label) == gate && branch_is_needed(site, label, writer->options);
}

static size_t count_labels(const struct writer *writer, const struct site *site, size_t gate)
{
    size_t count = 0;
    LIST_EACH (label, site->labels)
        count += is_behind(writer, site, label, gate);
    return count;
}

struct search_probe *search_probe_new(struct writer *writer, const struct site *site)
{
    struct search_probe *probe = ARENA_NEW(writer->arena, struct search_probe);
    size_t conditions = site->decision ? site->decision->conditions.count : 0;
    if (conditions < 2 || count_labels(writer, site, conditions) == 0)
        return probe;
    probe->gaps = ARENA_ARRAY(writer->arena, const char *, conditions);
    for (size_t i = 0; i < conditions; i++)
        probe->gaps[i] = writer_temporary(writer, TYPE_UNSIGNED_LONG);
    return probe;
}

static struct gate gate_start(struct writer *writer, const struct probe *probe, size_t index)
{
    const struct decision *decision = probe->site->decision;
    size_t count = CODE_HIDDEN_ZERO + 1 + (decision ? decision->conditions.count : 0);
    struct arena *arena = writer->arena;
    struct gate gate = {writer,
                        probe,
                        index,
                        {.arena = arena},
                        {.arena = arena},
                        {.arena = arena},
                        ARENA_ARRAY(arena, const char *, count),
                        ARENA_ARRAY(arena, const char *, count),
                        {0}};
    /* The function is never inlined, so the compiler knows nothing of the operands there. */
    gate.names[CODE_HIDDEN_ZERO] = "0";
    return gate;
}

/* Returns the parameter's name. */
static const char *pass(struct gate *gate, const char *type, const char *stem, size_t number,
                        const char *value)
{
    const char *name = string_format(gate->writer->arena, "%s%zu", stem, number);
    text_add_format(&gate->parameters, ", %s %s", type, name);
    text_add_format(&gate->arguments, ", %s", value);
    return name;
}

/* `key` picks the bit, or is NULL for any. */
static void gate_write(struct gate *gate, const char *key, const char *result)
{
    struct writer *writer = gate->writer;
    const struct probe *probe = gate->probe;
    const struct site *site = probe->site;
    struct text function = {.arena = writer->arena};
    text_add_format(&gate->body, "unsigned long left = %s, right = %s; ", gate->kept[0] ? gate->kept[0] : "0",
                    gate->kept[1] ? gate->kept[1] : "0");
    text_add_format(&function, "(unsigned site, unsigned label%s) { %s__finecov_visit(site, %zu, %d); ",
                    text_string(&gate->parameters), text_string(&gate->body),
                    1 + count_labels(writer, site, gate->index) / 2, gate->index == 0);
    LIST_EACH (label, site->labels)
        if (is_behind(writer, site, label, gate->index))
            text_add_format(&function, "__finecov_note(label + %td, %s, left, right); ",
                            label - site->labels.items,
                            distance_of_predicate(writer->arena, label->tested, gate->names, gate->gaps));
    text_add_format(&function, "return %s; }", result);
    writer_add(writer, "(__builtin_expect(__finecov_controls.gates[%zu]",
               search_unit_first_gate(writer->search, probe->site_index) + gate->index);
    writer_add(writer, key ? " >> %s & 1" : " != 0%.0s", key ? key : "");
    writer_add(writer, ", 0) ? %s(%zu, %zu%s) : 1)",
               search_unit_function(writer->search, text_string(&function)), probe->site_index,
               probe->first_label, text_string(&gate->arguments));
}

/* code.c reads the sign of a float or a double through a union. */
static const char *pass_operand(struct gate *gate, uint32_t index)
{
    const struct site *site = gate->probe->site;
    struct type type = site_operand_type(site->node, site->capture, index);
    const char *name = pass(gate, type_spelling(type), "operand", index, gate->probe->names[index]);
    if (type.kind != TYPE_FLOAT && type.kind != TYPE_DOUBLE)
        return name;
    text_add_format(&gate->body, "union { %s value; unsigned %sbits; } both%u = {%s}; ", type_spelling(type),
                    type.kind == TYPE_FLOAT ? "" : "long ", index, name);
    return string_format(gate->writer->arena, "both%u.value", index);
}

static void repeat_operands(const struct writer *writer, const struct comparison *comparison,
                            const char **values)
{
    for (uint32_t i = 0; i < comparison->count; i++)
        values[i] = string_format(writer->arena, "(%s)%s", type_spelling(comparison->types[i]),
                                  writer_text_of(writer, comparison->operands[i]));
}

/* A user's predicate has no side effects, so its parts may be evaluated again. Those that && and || skip may
 * trap. */
static const char *distance_of_argument(const struct writer *writer, const struct node *node, bool outcome)
{
    struct arena *arena = writer->arena;
    node = node_core(node);
    if (node->kind == NODE_NOT)
        return distance_of_argument(writer, node->children[0], !outcome);
    if (node->kind == NODE_LOGICAL) {
        bool goes_on = node->operation == OP_AND, needs_both = goes_on == outcome;
        return string_format(arena, "__finecov_%s(%s, !%s == %d ? %s : " DISTANCE_FAR ")",
                             needs_both ? "sum" : "least",
                             distance_of_argument(writer, node->children[0], outcome),
                             writer_text_of(writer, node->children[0]), !goes_on,
                             distance_of_argument(writer, node->children[1], outcome));
    }
    struct comparison comparison = comparison_of(node, writer->dialect);
    const char *values[COMPARISON_MOST_OPERANDS] = {0};
    repeat_operands(writer, &comparison, values);
    return string_format(arena, "(!%s == %d ? 0ul : %s)", writer_text_of(writer, node), !outcome,
                         comparison_distance(arena, &comparison, outcome, values));
}

static void keep_operands(struct gate *gate)
{
    const struct site *site = gate->probe->site;
    struct arena *arena = gate->writer->arena;
    for (uint32_t i = 0; i < (site->capture == CAPTURE_OPERANDS ? site->node->child_count : 1); i++) {
        struct type type = site_operand_type(site->node, site->capture, i);
        if (operands_can_keep(type))
            gate->kept[i] = gate->names[i]
                                ? operands_word(arena, gate->names[i], type)
                                : string_format(arena, "%" PRIu64 "ul", site_operand(arena, site, i)->value);
    }
}

static void pass_argument(struct gate *gate, const struct node *argument)
{
    const struct writer *writer = gate->writer;
    gate->gaps[0] = pass(gate, "unsigned long", "gap", 0, distance_of_argument(writer, argument, true));
    struct comparison comparison = comparison_of(node_core(argument), writer->dialect);
    const char *values[COMPARISON_MOST_OPERANDS] = {0};
    repeat_operands(writer, &comparison, values);
    for (uint32_t i = 0; i < comparison.count && comparison_has_numbers(&comparison); i++)
        gate->kept[i] = pass(gate, "unsigned long", "kept", i,
                             operands_word(writer->arena, values[i], comparison.types[i]));
}

void search_probe_write(struct writer *writer, const struct probe *probe, const char *separator)
{
    const struct site *site = probe->site;
    if (site->decision) {
        search_probe_write_condition(writer, probe, 0, true);
        return;
    }
    struct gate gate = gate_start(writer, probe, 0);
    for (uint32_t i = 0; probe->names && i < CODE_HIDDEN_ZERO; i++)
        if (probe->names[i])
            gate.names[i] = pass_operand(&gate, i);
    if (site->capture == CAPTURE_ARGUMENT && !site->node->arguments[1])
        pass_argument(&gate, site->node->arguments[0]);
    else if (probe->names)
        keep_operands(&gate);
    bool has_key = probe->names && search_unit_is_switch(site);
    gate_write(&gate, has_key ? string_format(writer->arena, "(%s & 63)", probe->names[0]) : NULL, "1");
    text_add(writer->output, separator);
}

void search_probe_write_start(struct writer *writer, const struct probe *probe)
{
    for (size_t i = 1; probe->search->gaps && i < probe->site->decision->conditions.count; i++)
        writer_add(writer, "%s = 1, ", probe->search->gaps[i]);
}

void search_probe_capture_operands(struct writer *writer, const struct probe *probe,
                                   const struct node *condition)
{
    struct search_probe *search = probe->search;
    search->comparison = comparison_of(condition, writer->dialect);
    for (uint32_t i = 0; i < search->comparison.count; i++) {
        const struct node *operand = search->comparison.operands[i];
        struct type type = search->comparison.types[i];
        if (operand->kind == NODE_CONSTANT && operand->has_value && type_is_integer(type) &&
            type.bits <= 64 && !operand->is_doubtful) {
            search->values[i] =
                string_format(writer->arena, "(%s)%" PRIu64 "u", type_spelling(type), operand->value);
            continue;
        }
        search->values[i] = writer_temporary(writer, type.kind == TYPE_POINTER ? POOL_TARGET : type.kind);
        writer_surround(writer, operand,
                        string_format(writer->arena, "(%s = %s(", search->values[i],
                                      type.kind == TYPE_POINTER ? "(void *)" : ""),
                        "))");
    }
}

void search_probe_repeat_operands(struct writer *writer, const struct probe *probe,
                                  const struct node *condition)
{
    probe->search->comparison = comparison_of(condition, writer->dialect);
    repeat_operands(writer, &probe->search->comparison, probe->search->values);
}

void search_probe_write_condition(struct writer *writer, const struct probe *probe, size_t index,
                                  bool is_known)
{
    const struct search_probe *search = probe->search;
    const struct comparison *comparison = &search->comparison;
    /* The first gate also tells that the site is reached. */
    if (index > 0 && !search->gaps && count_labels(writer, probe->site, index) == 0)
        return;
    struct gate gate = gate_start(writer, probe, index);
    const char *state = probe->names[index], *values[COMPARISON_MOST_OPERANDS] = {0};
    gate.names[index] = pass(&gate, "int", "state", 0, state);
    gate.gaps[index] = "gap";
    for (uint32_t i = 0; i < comparison->count; i++)
        values[i] = pass(&gate, type_spelling(comparison->types[i]), "operand", i,
                         is_known ? search->values[i]
                                  : string_format(writer->arena, "%s == %d ? 0 : %s", state,
                                                  STATE_NOT_EVALUATED, search->values[i]));
    gate.kept[0] = "state0";
    for (uint32_t i = 0; i < comparison->count && comparison_has_numbers(comparison); i++)
        gate.kept[i] = operands_word(writer->arena, values[i], comparison->types[i]);
    text_add_format(&gate.body, "unsigned long gap = state0 == 1 ? %s : state0 == 0 ? %s : 1; ",
                    comparison_distance(writer->arena, comparison, false, values),
                    comparison_distance(writer->arena, comparison, true, values));
    if (search->gaps)
        writer_add(writer, "%s = ", search->gaps[index]);
    gate_write(&gate, state, "gap");
    text_add(writer->output, ", ");
}

void search_probe_write_rest(struct writer *writer, const struct probe *probe, const char *result)
{
    if (!probe->search->gaps)
        return;
    size_t count = probe->site->decision->conditions.count;
    struct gate gate = gate_start(writer, probe, count);
    gate.kept[0] = "0";
    for (size_t i = 0; i < count; i++) {
        if (i < OPERANDS_MOST_STATES)
            gate.kept[0] =
                string_format(writer->arena, "%s | (unsigned long)state%zu << %zu", gate.kept[0], i, 2 * i);
        gate.names[i] = pass(&gate, "int", "state", i, probe->names[i]);
        gate.gaps[i] = pass(&gate, "unsigned long", "gap", i, probe->search->gaps[i]);
    }
    gate_write(&gate, result, "1");
    text_add(writer->output, ", ");
}
