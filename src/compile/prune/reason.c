#include "compile/prune/reason.h"

#include "label/describe.h"

#include <inttypes.h>

enum { MOST_NAMED_VALUES = 4 };

struct reason {
    const struct source *source;
    struct flow_result *flow;
    const struct fact *guards;
    struct text text;
    LIST(const struct node *) named;
};

static uint32_t line_of(const struct source *source, const struct node *node)
{
    return source->tokens.items[node->span.first].line;
}

static void add_test(struct text *text, const struct source *source, const struct node *test, bool value)
{
    if (!node_is_expression(test))
        text_add_format(text, "the case on line %u", line_of(source, test));
    else
        text_add_format(text, "`%s` %s on line %u", describe_span(text->arena, source, test->span),
                        value ? "true" : "false", line_of(source, test));
}

static void add_guards(struct text *text, const struct source *source, fact_list guards, const char *opening)
{
    for (size_t i = 0; i < guards.count; i++) {
        text_add(text, i > 0 ? ", and " : opening);
        add_test(text, source, guards.items[i]->node, guards.items[i]->value);
    }
}

const char *reason_for_dead_end(struct arena *arena, const struct source *source, struct flow_result *flow,
                                struct dead_end dead_end)
{
    if (!dead_end.test)
        return "no path leads here: it follows a jump, an endless loop or a call that does not return";
    struct text text = {.arena = arena};
    text_add(&text, "no path leads here: it needs ");
    add_test(&text, source, dead_end.test, dead_end.value);
    text_add(&text, ", which cannot be");
    fact_list guards = {0};
    flow->facts.trace = &guards;
    facts_assume(&flow->facts, &dead_end.guards, dead_end.claim, NULL, true);
    flow->facts.trace = NULL;
    add_guards(&text, source, guards, " after ");
    return text_string(&text);
}

static const char *spell(struct arena *arena, wide value)
{
    return value < 0 ? string_format(arena, "%" PRId64, (int64_t)value)
                     : string_format(arena, "%" PRIu64, (uint64_t)value);
}

static void add_bounds(struct text *text, struct bounds bounds, struct bounds limits)
{
    const char *low = spell(text->arena, bounds.low), *high = spell(text->arena, bounds.high);
    if (bounds.low == bounds.high)
        text_add(text, low);
    else if (bounds.high >= limits.high / 2 && bounds.low > limits.low && limits.high > UINT16_MAX)
        text_add_format(text, "at least %s", low);
    else if (bounds.low == 0 && bounds.high == limits.high && limits.high > UINT16_MAX)
        text_add(text, "unsigned");
    else if (bounds.low <= limits.low / 2 && limits.low < INT16_MIN)
        text_add_format(text, "at most %s", high);
    else
        text_add_format(text, "%s to %s", low, high);
}

static void add_origin(struct reason *reason, const struct node *origin)
{
    bool is_loop = origin->kind == NODE_FOR || origin->kind == NODE_WHILE || origin->kind == NODE_DO;
    bool is_store = node_is_store(origin) || origin->kind == NODE_DECLARATOR;
    text_add_format(&reason->text, " %s line %u",
                    is_loop    ? "set by the loop on"
                    : is_store ? "set on"
                               : "set on the paths that meet at",
                    line_of(reason->source, origin));
}

/* Says what is known of the node's value, if that is more than that it is an int. */
static void add_value(struct reason *reason, const struct node *node)
{
    node = node_without_parentheses(node);
    const struct observation *seen = &reason->flow->observations[node->number];
    if (!seen->value || reason->named.count == MOST_NAMED_VALUES)
        return;
    LIST_EACH (named, reason->named)
        if (node_equals(*named, node))
            return;
    struct bounds bounds = facts_bounds(&reason->flow->facts, reason->guards, seen->value),
                  limits = bounds_of_sort(seen->value->sort);
    bool is_bounded = !bounds_within(limits, bounds) || seen->value->sort.bits < 32 ||
                      (!seen->value->sort.is_signed && node->type.kind != TYPE_POINTER);
    if (!is_bounded && !seen->origin)
        return;
    struct text *text = &reason->text;
    text_add_format(text, "%s`%s` is", reason->named.count ? "; " : "where ",
                    describe_span(text->arena, reason->source, node->span));
    if (is_bounded) {
        text_add(text, " ");
        add_bounds(text, bounds, limits);
    }
    if (seen->origin) {
        text_add(text, is_bounded ? "," : "");
        add_origin(reason, seen->origin);
    }
    LIST_PUSH(text->arena, reason->named, node);
}

static void add_locals(struct reason *reason, const struct node *node)
{
    if (node->kind == NODE_VARIABLE && reason->flow->observations[node->number].origin)
        add_value(reason, node);
    for (uint32_t i = 0; i < node->child_count && reason->named.count < MOST_NAMED_VALUES; i++)
        add_locals(reason, node->children[i]);
}

static void add_operands(struct reason *reason, const struct node *node, bool is_operator)
{
    for (uint32_t i = 0; i < node->child_count && is_operator; i++)
        add_value(reason, node->children[i]);
    if (!is_operator)
        add_value(reason, node);
}

const char *reason_for_claim(struct arena *arena, const struct source *source, struct flow_result *flow,
                             const struct site *site, fact_list guards)
{
    struct reason reason = {
        source, flow, flow->observations[site->node->number].guards, {.arena = flow->facts.terms.arena}, {0}};
    flow->facts.trace = &guards;
    if (site->decision)
        LIST_EACH (condition, site->decision->conditions)
            add_operands(&reason, condition->node, node_is_comparison(condition->node));
    else
        add_operands(&reason, site->node, site->capture == CAPTURE_OPERANDS);
    add_locals(&reason, site->node);
    flow->facts.trace = NULL;
    struct text *text = &reason.text;
    add_guards(text, source, guards, text->length > 0 ? "; after " : "after ");
    return string_format(arena, "no values make it true%s%s", text->length > 0 ? " " : "", text_string(text));
}
