#include "compile/rewrite/search_unit.h"

#include "base/embedded.h"
#include "base/map.h"
#include "compile/rewrite/comparison.h"
#include "compile/rewrite/operands.h"
#include "label/access.h"
#include "label/harm.h"
#include "search/interface.h"

#include <string.h>

struct search_unit {
    struct arena *arena;
    const struct dialect *dialect;
    struct text labels, gate_counts; /* the bytes of the tables */
    LIST(size_t) first_gates;
    size_t gate_count, function_count;
    struct map names;
    struct text functions;
};

static size_t count_gates(const struct site *site)
{
    size_t conditions = site->decision ? site->decision->conditions.count : 1;
    return capture_is_of_memory(site->capture) ? 0 : conditions + (conditions > 1);
}

size_t search_unit_gate_of(const struct site *site, const struct label *label)
{
    if (count_gates(site) <= 1)
        return 0;
    return label->tested->kind == PREDICATE_STATE ? label->tested->index : count_gates(site) - 1;
}

static bool is_case(const struct label *label)
{
    return string_equals(label->criterion, "cases");
}

bool search_unit_is_switch(const struct site *site)
{
    LIST_EACH (label, site->labels)
        if (is_case(label))
            return true;
    return false;
}

static unsigned key_of(const struct site *site, const struct label *label)
{
    const struct predicate *predicate = label->tested;
    if (is_case(label) && predicate->operation == OP_EQUAL)
        return predicate->right->value % __FINECOV_NO_KEY;
    if (predicate->kind == PREDICATE_STATE && predicate->operation == OP_EQUAL)
        return predicate->state;
    return count_gates(site) > 1 && string_equals(label->criterion, "dc")
               ? string_equals(label->variant, "true")
               : __FINECOV_NO_KEY;
}

static bool repeats_another(const struct site *site, const struct label *label)
{
    for (const struct label *earlier = site->labels.items; earlier < label; earlier++)
        if ((earlier == label->twin || earlier->tested == label->tested) && !earlier->is_infeasible)
            return true;
    return false;
}

static enum __finecov_role role_of(const struct site *site, const struct label *label)
{
    enum harm harm = harm_of(label->criterion, label->variant);
    if (label->predicate->kind == PREDICATE_MEMORY)
        return __FINECOV_PAST_THE_END + label->predicate->index;
    if (label->is_infeasible)
        return __FINECOV_IGNORED;
    if (harm != HARM_NONE)
        return harm == HARM_OVERFLOW ? __FINECOV_OVERFLOW : __FINECOV_FAULT;
    if (repeats_another(site, label))
        return __FINECOV_IGNORED;
    bool is_branch = site->decision || site->capture == CAPTURE_ARGUMENT || is_case(label);
    return is_branch ? __FINECOV_BRANCH : __FINECOV_OTHER;
}

static bool compares_bytes(const struct site *site, const struct label *label, const struct dialect *dialect)
{
    const struct node *condition = site->capture == CAPTURE_ARGUMENT ? node_core(site->node->arguments[0])
                                   : label->tested->kind == PREDICATE_STATE
                                       ? site->decision->conditions.items[label->tested->index].node
                                       : NULL;
    return condition && comparison_of(condition, dialect).function;
}

static void add_site(struct search_unit *unit, const struct site *site)
{
    LIST_PUSH(unit->arena, unit->first_gates, unit->gate_count);
    unit->gate_count += count_gates(site);
    text_add_char(&unit->gate_counts, (char)count_gates(site));
    bool is_member = site->capture == CAPTURE_ACCESS && access_place(site->node)->kind == NODE_MEMBER;
    LIST_EACH (label, site->labels) {
        struct __finecov_label row = {
            .role = (unsigned char)role_of(site, label),
            .flags = (label == site->labels.items ? __FINECOV_STARTS_SITE : 0) |
                     (is_member ? __FINECOV_IS_MEMBER : 0) |
                     (operands_is_written(site, label) ? __FINECOV_WRITES : 0) |
                     (compares_bytes(site, label, unit->dialect) ? __FINECOV_COMPARES_BYTES : 0),
            .gate = (unsigned char)search_unit_gate_of(site, label),
            .key = (unsigned char)key_of(site, label)};
        memcpy(row.id, &label->id, sizeof row.id);
        text_add_bytes(&unit->labels, (const char *)&row, sizeof row);
    }
}

struct search_unit *search_unit_new(struct arena *arena, const struct dialect *dialect, site_list sites)
{
    struct search_unit *unit = ARENA_NEW(arena, struct search_unit);
    *unit = (struct search_unit){.arena = arena,
                                 .dialect = dialect,
                                 .labels.arena = arena,
                                 .gate_counts.arena = arena,
                                 .names.arena = arena,
                                 .functions.arena = arena};
    LIST_EACH (site, sites)
        add_site(unit, *site);
    return unit;
}

size_t search_unit_first_gate(const struct search_unit *unit, size_t site_index)
{
    return unit->first_gates.items[site_index];
}

const char *search_unit_function(struct search_unit *unit, const char *text)
{
    const char **name = map_slot(&unit->names, text, strlen(text), sizeof *name);
    if (!*name) {
        *name = string_format(unit->arena, "__finecov_%zu", unit->function_count++);
        text_add_format(&unit->functions,
                        "__attribute__((__noinline__, __no_sanitize_thread__)) static unsigned long %s%s\n",
                        *name, text);
    }
    return *name;
}

const char *search_unit_prelude(const struct search_unit *unit)
{
    struct text text = {.arena = unit->arena};
    text_add(&text, embedded_unit);
    text_add_format(&text, "enum { __finecov_gates = %zu, __finecov_has_x87 = %d };\n", unit->gate_count,
                    unit->dialect->architecture != ARCHITECTURE_AARCH64);
    text_add(&text, "static const char __finecov_label_table[] = ");
    text_add_c_literal(&text, unit->labels.bytes, unit->labels.length);
    text_add(&text, ", __finecov_gate_counts[] = ");
    text_add_c_literal(&text, unit->gate_counts.bytes, unit->gate_counts.length);
    text_add(&text, ";\n");
    /* These sanitizers would report the wrapping which is meant. */
    if (unit->dialect->is_clang)
        text_add(&text,
                 "#pragma clang attribute push(__attribute__((__no_sanitize__(\"integer\", \"undefined\"))), "
                 "apply_to = function)\n");
    text_add(&text, embedded_prelude);
    text_add(&text, text_string(&unit->functions));
    text_add(&text, unit->dialect->is_clang ? "#pragma clang attribute pop\n" : "");
    return text_string(&text);
}
