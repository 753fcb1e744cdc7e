/* What a decision tests, and where that is set. A report guesses from these why it goes only one way. */
#include "compile/outline/outliner.h"

#include "label/describe.h"

#include <inttypes.h>
#include <string.h>

static const char *text_of(const struct outliner *outliner, const struct node *node)
{
    return describe_span(outliner->scratch, outliner->input->source, node_core(node)->span);
}

static json_t *id_of(const struct label *label)
{
    return label ? json_sprintf("%016" PRIx64, label->id) : json_null();
}

static const struct label *find_label(const struct site *site, const char *criterion, const char *variant)
{
    for (size_t i = 0; site && i < site->labels.count; i++)
        if (string_equals(site->labels.items[i].criterion, criterion) &&
            string_equals(site->labels.items[i].variant, variant))
            return &site->labels.items[i];
    return NULL;
}

static const struct label *find_state(const struct site *site, const struct node *node, enum state state)
{
    const struct condition *condition =
        site && site->decision ? decision_condition(site->decision, node) : NULL;
    for (size_t i = 0; condition && i < site->labels.count; i++) {
        const struct predicate *predicate = site->labels.items[i].predicate;
        if (predicate->kind == PREDICATE_STATE && predicate->operation == OP_EQUAL &&
            predicate->state == state && predicate->index == condition - site->decision->conditions.items)
            return &site->labels.items[i];
    }
    return NULL;
}

static const struct node *without_casts(const struct node *node)
{
    node = node_core(node);
    return node->kind == NODE_CAST && node->child_count == 1 ? without_casts(node->children[0]) : node;
}

static bool is_number(const struct node *node)
{
    return node->kind == NODE_CONSTANT && (node->has_value || (node->has_truth && !node->is_true));
}

static json_t *number_of(const struct node *node)
{
    return json_integer(node->has_value ? (json_int_t)node->value : 0);
}

/* NULL if the node is no state. */
static const char *state_of(const struct outliner *outliner, const struct node *node)
{
    if (node->kind == NODE_MEMBER)
        return string_format(outliner->scratch, "%s.%s", node->structure, node->name);
    const struct known_global *global =
        node->kind == NODE_VARIABLE && node->variable && !node->variable->is_local
            ? outliner_global(outliner, node->span.first)
            : NULL;
    return global ? global->symbol : NULL;
}

/* Below an assignment, and one step back from a local to what it was given. */
static const struct node *origin_of(const struct outliner *outliner, const struct node *node)
{
    node = without_casts(node);
    if (node->kind == NODE_ASSIGNMENT && node->operation == OP_NONE)
        return without_casts(node->children[1]);
    const struct node *value = node->kind == NODE_VARIABLE && node->variable->is_local
                                   ? outliner->last_values[node->variable->index]
                                   : NULL;
    return value ? without_casts(value) : node;
}

static void add_callee(const struct outliner *outliner, const struct node *value, json_t *condition)
{
    const struct node *callee = value->kind == NODE_CALL ? node_core(value->children[0]) : value;
    if (value->kind != NODE_CALL || callee->kind != NODE_FUNCTION)
        return;
    const struct known_global *global = outliner_global(outliner, callee->span.first);
    json_object_set_new(condition, "callee", json_of_text(global ? global->symbol : callee->name));
}

static void add_subject(const struct outliner *outliner, const struct node *subject, json_t *condition)
{
    subject = origin_of(outliner, subject);
    for (uint32_t i = 0; i < 2 && subject->kind == NODE_BINARY && subject->operation == OP_BIT_AND; i++) {
        if (!is_number(subject->children[i]))
            continue;
        json_object_set_new(condition, "mask", number_of(subject->children[i]));
        subject = origin_of(outliner, subject->children[1 - i]);
        break;
    }
    if (state_of(outliner, subject))
        json_object_set_new(condition, "state", json_of_text(state_of(outliner, subject)));
    if (subject->kind == NODE_VARIABLE && subject->variable->is_parameter)
        json_object_set_new(condition, "parameter", json_true());
    add_callee(outliner, subject, condition);
}

static void add_comparison(const struct outliner *outliner, const struct node *node, json_t *condition)
{
    static const enum operation mirrored[OP_COUNT] = {
        [OP_LESS] = OP_GREATER, [OP_LESS_EQUAL] = OP_GREATER_EQUAL,
        [OP_GREATER] = OP_LESS, [OP_GREATER_EQUAL] = OP_LESS_EQUAL,
        [OP_EQUAL] = OP_EQUAL,  [OP_NOT_EQUAL] = OP_NOT_EQUAL};
    bool is_mirrored = is_number(node->children[0]);
    const struct node *other = node->children[!is_mirrored];
    json_object_set_new(
        condition, "operator",
        json_string(operation_spelling(is_mirrored ? mirrored[node->operation] : node->operation)));
    const char *left = describe_span(outliner->scratch, outliner->input->source, node->children[0]->span);
    if (!type_is_floating(node->children[0]->converted))
        json_object_set_new(condition, "operator_at", json_integer((json_int_t)strlen(left)));
    if (is_number(other))
        json_object_set_new(condition, "constant", number_of(other));
    else
        add_callee(outliner, origin_of(outliner, other), condition);
    add_subject(outliner, node->children[is_mirrored], condition);
}

static void add_conditions(const struct outliner *outliner, const struct site *site, const struct node *node,
                           bool is_negated, json_t *decision)
{
    node = node_core(node);
    for (uint32_t i = 0; decision_is_connective(node) && i < node->child_count; i++)
        add_conditions(outliner, site, node->children[i], is_negated != (node->kind == NODE_NOT), decision);
    if (decision_is_connective(node) || node->kind == NODE_CONSTANT ||
        json_array_size(json_object_get(decision, "conditions")) == DECISION_MOST_CONDITIONS)
        return;
    json_t *condition =
        json_pack("{so s[oo]}", "text", json_of_text(text_of(outliner, node)), "labels",
                  id_of(find_state(site, node, STATE_FALSE)), id_of(find_state(site, node, STATE_TRUE)));
    if (is_negated)
        json_object_set_new(condition, "negated", json_true());
    if (node_is_comparison(node)) {
        add_comparison(outliner, node, condition);
    } else {
        json_object_update_new(condition, json_pack("{ss si}", "operator", "!=", "constant", 0));
        add_subject(outliner, node, condition);
    }
    outliner_append(decision, "conditions", condition);
}

static json_t *start_decision(struct outliner *outliner, const struct node *place, const char *text,
                              const struct label *if_false, const struct label *if_true)
{
    const struct token *token = &outliner->input->source->tokens.items[place->span.first];
    json_t *decision = json_pack("{sI so s[oo]}", "line", (json_int_t)token->line, "text", json_of_text(text),
                                 "labels", id_of(if_false), id_of(if_true));
    if (token->file != outliner->file)
        json_object_set_new(decision, "file", json_of_text(outliner_file(outliner, place->span.first)));
    json_array_append_new(outliner->decisions, decision);
    return decision;
}

int outliner_add_test(struct outliner *outliner, const struct node *test)
{
    const struct node *core = node_core(test), *root = core;
    while (node_shell(root)->parent->kind == NODE_LOGICAL || node_shell(root)->parent->kind == NODE_NOT)
        root = node_shell(root)->parent;
    const struct site *site = outliner->site_at[root->number], *whole = root == core ? site : NULL;
    json_t *decision = start_decision(outliner, core, text_of(outliner, core),
                                      find_label(whole, "dc", "false"), find_label(whole, "dc", "true"));
    add_conditions(outliner, site, core, false, decision);
    return (int)json_array_size(outliner->decisions) - 1;
}

/* The words between `case` and its colon. */
static const char *text_of_case(const struct outliner *outliner, const struct node *label)
{
    const struct source *source = outliner->input->source;
    struct span span = {label->span.first, label->span.first};
    while (span.first < label->span.end && !source_token_is(source, span.first, "case"))
        span.first++;
    span.first += span.first < label->span.end;
    span.end = span.first;
    while (span.end < label->span.end && !source_token_is(source, span.end, ":"))
        span.end++;
    return describe_span(outliner->scratch, source, span);
}

static const struct label *find_case(const struct site *site, const struct node *label)
{
    if (label->kind != NODE_CASE)
        return find_label(site, "cases", "no case");
    for (size_t i = 0; site && label->has_value && i < site->labels.count; i++) {
        const struct predicate *predicate = site->labels.items[i].predicate;
        if (string_equals(site->labels.items[i].criterion, "cases") && predicate->operation == OP_EQUAL &&
            predicate->right->value == label->value)
            return &site->labels.items[i];
    }
    return NULL;
}

int outliner_add_case(struct outliner *outliner, const struct node *test, const struct node *label)
{
    const struct label *taken = find_case(outliner->site_at[node_without_parentheses(test)->number], label);
    const char *value = text_of(outliner, test);
    const char *text =
        label->kind == NODE_CASE
            ? string_format(outliner->scratch, "%s == %s", value, text_of_case(outliner, label))
            : string_format(outliner->scratch, "%s matches no case", value);
    json_t *condition = json_pack("{so s[no]}", "text", json_of_text(text), "labels", id_of(taken));
    if (label->kind == NODE_CASE && label->has_value)
        json_object_update_new(condition,
                               json_pack("{ss sI}", "operator", "==", "constant", (json_int_t)label->value));
    add_subject(outliner, test, condition);
    outliner_append(start_decision(outliner, label, text, NULL, taken), "conditions", condition);
    return (int)json_array_size(outliner->decisions) - 1;
}

void outliner_add_result(struct outliner *outliner, const struct node *value, json_t *block)
{
    const struct node *origin = origin_of(outliner, value);
    if (is_number(without_casts(value)))
        json_object_set_new(block, "result", number_of(without_casts(value)));
    else if (decision_starts_at(origin) || origin->kind == NODE_CALL)
        json_object_set_new(block, "result_test", json_integer(outliner_add_test(outliner, origin)));
}

/* A choice between two values counts as two stores. */
static void add_value(const struct outliner *outliner, const struct node *store, const char *state,
                      const struct node *value, json_t *block)
{
    const struct node *choice = node_core(value);
    if (choice->kind == NODE_CHOICE && choice->child_count == 3) {
        add_value(outliner, store, state, choice->children[1], block);
        add_value(outliner, store, state, choice->children[2], block);
        return;
    }
    bool is_known = is_number(value) && (store->operation == OP_NONE || store->operation == OP_BIT_OR);
    outliner_append(block, "sets",
                    json_pack("[oIso*]", json_of_text(state),
                              (json_int_t)outliner->input->source->tokens.items[store->span.first].line,
                              store->operation == OP_BIT_OR ? "|=" : "=",
                              is_known ? number_of(value) : NULL));
}

void outliner_add_store(struct outliner *outliner, const struct node *store, json_t *block)
{
    bool is_declarator = store->kind == NODE_DECLARATOR;
    const struct node *target = is_declarator ? store : node_core(store->children[0]),
                      *value = is_declarator                   ? node_part(store, ROLE_VALUE)
                               : store->kind == NODE_INCREMENT ? store
                                                               : store->children[1];
    if ((is_declarator || target->kind == NODE_VARIABLE) && target->variable && target->variable->is_local)
        outliner->last_values[target->variable->index] = store->operation == OP_NONE ? value : NULL;
    const char *state = state_of(outliner, target);
    /* Clearing bits switches nothing on. */
    if (state && store->operation != OP_BIT_AND)
        add_value(outliner, store, state, value, block);
}
