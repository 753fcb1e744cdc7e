#include "compile/rewrite/operands.h"

#include "compile/rewrite/comparison.h"
#include "label/access.h"
#include "label/describe.h"
#include "label/syntax/range.h"

#include <ctype.h>

struct description {
    const struct source *source;
    struct text letters, texts;
};

bool operands_can_keep(struct type type)
{
    return type_is_spellable(type) && type.kind != TYPE_LONG_DOUBLE && type.bits <= 64;
}

const char *operands_word(struct arena *arena, const char *value, struct type type)
{
    return string_format(arena,
                         type.kind == TYPE_FLOAT    ? "__finecov_rank_float(%s)"
                         : type.kind == TYPE_DOUBLE ? "__finecov_rank_double(%s) ^ 1ul << 63"
                                                    : "(unsigned long)(%s)",
                         value);
}

bool operands_is_written(const struct site *site, const struct label *label)
{
    if (site->capture == CAPTURE_ACCESS)
        return !site->node->is_read;
    const struct library_function *function =
        site->capture == CAPTURE_BUFFERS ? library_called(site->node) : NULL;
    for (size_t i = 0; function && i < LIBRARY_MOST_BUFFERS; i++)
        if (site->node->children[function->buffers[i].argument] == label->predicate->node)
            return function->buffers[i].is_written;
    return false;
}

static void add(struct description *description, char letter, bool is_fixed, const struct node *node)
{
    text_add_char(&description->letters, (char)(is_fixed ? toupper(letter) : letter));
    if (node)
        text_add_format(&description->texts, "\n%s",
                        describe_span(description->texts.arena, description->source,
                                      node_without_parentheses(node)->span));
}

static void add_number(struct description *description, const struct node *node, struct type type)
{
    const char *letter = type.kind == TYPE_POINTER  ? "p"
                         : type.kind == TYPE_FLOAT  ? "f"
                         : type.kind == TYPE_DOUBLE ? "d"
                         : type.is_signed           ? "i"
                                                    : "u";
    add(description, letter[0], node->kind == NODE_CONSTANT, node);
}

static void add_bytes(struct description *description, const struct node *node)
{
    add(description, 'b', origin_of_pointer(node).node == NULL, node);
}

/* The bytes are compared only for the outcome that needs them to agree. */
static void add_condition(struct description *description, const struct node *condition, bool outcome,
                          const struct dialect *dialect)
{
    struct comparison comparison = comparison_of(condition, dialect);
    const struct library_function *function = comparison.function;
    if (function && comparison_has_measure(&comparison, outcome)) {
        add_bytes(description, comparison.operands[0]);
        add_bytes(description, comparison.operands[function->finds && !function->stops_at_null ? 2 : 1]);
    } else if (comparison_has_numbers(&comparison)) {
        for (uint32_t i = 0; i < comparison.count; i++)
            add_number(description, comparison.operands[i], comparison.types[i]);
    } else {
        add(description, 't', false, condition);
    }
}

static void add_decision(struct description *description, const struct decision *decision,
                         const struct predicate *tested, const struct dialect *dialect)
{
    if (tested->kind == PREDICATE_STATE || decision->conditions.count == 1)
        add_condition(description,
                      decision->conditions.items[tested->kind == PREDICATE_STATE ? tested->index : 0].node,
                      tested->state == STATE_TRUE, dialect);
    else
        for (size_t i = 0; i < decision->conditions.count && i < OPERANDS_MOST_STATES; i++)
            add(description, 't', false, decision->conditions.items[i].node);
}

static void add_operands(struct description *description, const struct site *site)
{
    uint32_t count = site->capture == CAPTURE_OPERANDS ? site->node->child_count : 1;
    for (uint32_t i = 0; i < count && operands_can_keep(site_operand_type(site->node, site->capture, i)); i++)
        add_number(description,
                   site->capture == CAPTURE_VALUE      ? site->node
                   : site->capture == CAPTURE_ARGUMENT ? site->node->arguments[0]
                                                       : site->node->children[i],
                   site_operand_type(site->node, site->capture, i));
}

static bool stays_within_array(const struct node *access)
{
    const struct node *place = access_place(access);
    if (place->kind != NODE_ELEMENT)
        return false;
    const struct node *array = access_pointer(place);
    uint32_t elements = node_without_parentheses(array)->elements;
    return elements > 0 && range_is_below(place->children[place->children[0] == array], elements);
}

/* Where a member lies in its structure, too, is no choice of the input's. */
static bool is_bounded(const struct site *site)
{
    return site->capture == CAPTURE_ACCESS &&
           (access_place(site->node)->kind == NODE_MEMBER || stays_within_array(site->node));
}

const char *operands_describe(struct arena *arena, const struct source *source, const struct dialect *dialect,
                              const struct site *site, const struct label *label)
{
    struct description description = {source, {.arena = arena}, {.arena = arena}};
    if (capture_is_of_memory(site->capture))
        add(&description, operands_is_written(site, label) ? 'w' : 'r', is_bounded(site), NULL);
    else if (site->decision)
        add_decision(&description, site->decision, label->tested, dialect);
    else if (site->capture == CAPTURE_ARGUMENT && !site->node->arguments[1])
        add_condition(&description, node_core(site->node->arguments[0]), true, dialect);
    else if (site->capture != CAPTURE_NOTHING)
        add_operands(&description, site);
    text_add(&description.letters, description.letters.length > 0 ? text_string(&description.texts) : "-");
    return text_string(&description.letters);
}
