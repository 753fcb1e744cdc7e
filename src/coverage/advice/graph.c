/* People may edit a coverage file, so every number in an outline is checked. */
#include "coverage/advice/graph.h"

#include "base/json.h"

#include <string.h>

struct reader {
    struct arena *arena;
    const struct coverage *coverage;
    struct graph *graph;
    struct map labels, symbols;
    struct graph_function *function;
    struct graph_decision *decisions;
    size_t decision_count, next_counter;
};

static struct graph_symbol *symbol_of(struct reader *reader, const char *name)
{
    struct graph_symbol *symbol = map_slot(&reader->symbols, name, strlen(name), sizeof *symbol);
    symbol->name = symbol->name ? symbol->name : arena_copy(reader->arena, name, strcspn(name, " "));
    return symbol;
}

static symbol_list read_symbols(struct reader *reader, const json_t *names)
{
    symbol_list symbols = {0};
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_is_string(json_array_get(names, i)))
            LIST_PUSH(reader->arena, symbols, symbol_of(reader, json_string_value(json_array_get(names, i))));
    return symbols;
}

static void read_labels(const struct reader *reader, const json_t *object, const struct label_row *labels[2])
{
    for (size_t i = 0; i < 2; i++) {
        const char *id = json_string_value(json_array_get(json_object_get(object, "labels"), i));
        const struct label_row *const *label =
            id ? (const struct label_row *const *)map_find(&reader->labels, id, strlen(id)) : NULL;
        labels[i] = label ? *label : NULL;
    }
}

static const char *text_in(const struct reader *reader, const json_t *object, const char *key,
                           const char *otherwise)
{
    const char *text = json_text_in(reader->arena, object, key);
    return text ? text : otherwise;
}

static struct graph_condition read_condition(struct reader *reader, const json_t *object)
{
    const char *callee = json_string_value(json_object_get(object, "callee"));
    struct graph_condition condition = {.text = text_in(reader, object, "text", ""),
                                        .comparison = text_in(reader, object, "operator", NULL),
                                        .state = text_in(reader, object, "state", NULL),
                                        .callee = callee ? symbol_of(reader, callee) : NULL,
                                        .is_negated = json_is_true(json_object_get(object, "negated")),
                                        .is_parameter = json_is_true(json_object_get(object, "parameter")),
                                        .has_constant = json_is_integer(json_object_get(object, "constant")),
                                        .constant = json_integer_value(json_object_get(object, "constant")),
                                        .mask = json_integer_value(json_object_get(object, "mask"))};
    condition.comparison_at = (size_t)json_integer_value(json_object_get(object, "operator_at"));
    read_labels(reader, object, condition.labels);
    return condition;
}

static void read_decisions(struct reader *reader, const json_t *array)
{
    reader->decision_count = json_array_size(array);
    reader->decisions = ARENA_ARRAY(reader->arena, struct graph_decision, reader->decision_count);
    for (size_t i = 0; i < reader->decision_count; i++) {
        const json_t *object = json_array_get(array, i), *conditions = json_object_get(object, "conditions");
        struct graph_decision *decision = &reader->decisions[i];
        *decision =
            (struct graph_decision){.function = reader->function,
                                    .place = {text_in(reader, object, "file", reader->function->row->file),
                                              json_integer_value(json_object_get(object, "line"))},
                                    .text = text_in(reader, object, "text", "")};
        read_labels(reader, object, decision->labels);
        decision->conditions.items =
            ARENA_ARRAY(reader->arena, struct graph_condition, json_array_size(conditions));
        for (size_t j = 0; j < json_array_size(conditions); j++)
            decision->conditions.items[decision->conditions.count++] =
                read_condition(reader, json_array_get(conditions, j));
    }
}

static const struct graph_decision *decision_at(const struct reader *reader, const json_t *number)
{
    return json_is_integer(number) && (size_t)json_integer_value(number) < reader->decision_count
               ? &reader->decisions[json_integer_value(number)]
               : NULL;
}

static void read_lines(struct reader *reader, const json_t *array, struct graph_block *block)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *entry = json_array_get(array, i);
        const char *file = json_string_value(json_array_get(entry, 0));
        LIST_PUSH(reader->arena, block->lines,
                  (struct graph_line){file ? arena_string(reader->arena, file) : reader->function->row->file,
                                      json_integer_value(file ? json_array_get(entry, 1) : entry)});
    }
}

static void read_ways(struct reader *reader, const json_t *array, struct graph_block *block)
{
    const struct graph_function *function = reader->function;
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *entry = json_array_get(array, i);
        size_t to = (size_t)json_integer_value(json_is_array(entry) ? json_array_get(entry, 0) : entry);
        if (to < function->end_block - function->first_block)
            LIST_PUSH(reader->arena, block->ways,
                      (struct graph_way){function->first_block + (uint32_t)to,
                                         {decision_at(reader, json_array_get(entry, 1)),
                                          json_is_true(json_array_get(entry, 2))}});
    }
}

static void read_stores(struct reader *reader, const json_t *array)
{
    enum { STATE, LINE, OPERATOR, VALUE };
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *entry = json_array_get(array, i);
        const char *state = json_string_value(json_array_get(entry, STATE));
        if (!state)
            continue;
        store_list *stores = map_slot(&reader->graph->stores, state, strlen(state), sizeof *stores);
        LIST_PUSH(reader->arena, *stores,
                  (struct graph_store){(uint32_t)reader->graph->blocks.count,
                                       json_integer_value(json_array_get(entry, LINE)),
                                       json_integer_value(json_array_get(entry, VALUE)),
                                       json_is_integer(json_array_get(entry, VALUE)),
                                       json_string_length(json_array_get(entry, OPERATOR)) > 1});
    }
}

static void read_block(struct reader *reader, const json_t *object)
{
    const struct function_row *row = reader->function->row;
    struct graph_block block = {.function = reader->function,
                                .calls = read_symbols(reader, json_object_get(object, "calls")),
                                .mentions = read_symbols(reader, json_object_get(object, "mentions")),
                                .result_test = decision_at(reader, json_object_get(object, "result_test")),
                                .result = json_integer_value(json_object_get(object, "result")),
                                .has_result = json_is_integer(json_object_get(object, "result")),
                                .returns = json_is_true(json_object_get(object, "returns")),
                                .is_counted = !json_object_get(object, "uncounted") &&
                                              reader->next_counter < row->counter_count};
    if (block.is_counted)
        block.inputs = reader->coverage->counters.items[row->first_counter + reader->next_counter++].inputs;
    block.is_reached = block.inputs > 0;
    read_lines(reader, json_object_get(object, "lines"), &block);
    read_ways(reader, json_object_get(object, "next"), &block);
    read_stores(reader, json_object_get(object, "sets"));
    LIST_PUSH(reader->arena, reader->graph->blocks, block);
}

/* Even a function whose outline cannot be read gets its entry. */
static void read_function(struct reader *reader, const struct function_row *row,
                          struct graph_function *function)
{
    json_t *body = json_loads(row->body, 0, NULL);
    const json_t *blocks = json_object_get(body, "blocks");
    uint32_t first = (uint32_t)reader->graph->blocks.count,
             count = json_array_size(blocks) > 0 ? (uint32_t)json_array_size(blocks) : 1;
    *function = (struct graph_function){row, first, first + count, false};
    reader->function = function;
    reader->next_counter = 0;
    read_decisions(reader, json_object_get(body, "decisions"));
    for (size_t i = 0; i < count; i++)
        read_block(reader, json_array_get(blocks, i));
    json_decref(body);
    struct graph_symbol *symbol = symbol_of(reader, row->symbol);
    LIST_PUSH(reader->arena, symbol->definitions, function);
    reader->graph->blocks.items[first].is_reached |= row->unlabelled && graph_is_entry(row);
}

bool graph_is_entry(const struct function_row *row)
{
    return string_equals(row->symbol, "main") || string_starts_with(row->symbol, "LLVMFuzzer");
}

bool graph_is_entered(const struct graph *graph, const struct graph_function *function)
{
    return graph->blocks.items[function->first_block].is_reached;
}

const struct graph_function *graph_entered(const struct graph *graph, const struct graph_symbol *symbol)
{
    LIST_EACH (function, symbol->definitions)
        if (graph_is_entered(graph, *function))
            return *function;
    return NULL;
}

const struct graph_function *graph_stopping_call(const struct graph *graph, const struct graph_block *block)
{
    LIST_EACH (symbol, block->calls) {
        const struct graph_function *callee = graph_entered(graph, *symbol);
        bool has_returned = false;
        LIST_EACH (function, (*symbol)->definitions)
            has_returned |= (*function)->has_returned || (*function)->row->unlabelled;
        if (callee && !has_returned && !block->function->row->unlabelled)
            return callee;
    }
    return NULL;
}

const struct label_row *graph_label_of(struct graph_choice choice)
{
    const struct graph_decision *decision = choice.decision;
    if (!decision || decision->labels[choice.outcome] || decision->conditions.count != 1)
        return decision ? decision->labels[choice.outcome] : NULL;
    return decision->conditions.items[0].labels[choice.outcome != decision->conditions.items[0].is_negated];
}

static bool misses_a_call(const struct graph *graph, const struct graph_block *block)
{
    LIST_EACH (symbol, block->calls)
        if ((*symbol)->definitions.count > 0 && !(*symbol)->definitions.items[0]->row->unlabelled &&
            !graph_entered(graph, *symbol))
            return true;
    return false;
}

static bool set(bool *flag)
{
    bool is_new = !*flag;
    *flag = true;
    return is_new;
}

/* Returns whether anything was learnt from this block, which is reached. */
static bool infer_from(struct graph *graph, const struct graph_block *block)
{
    bool has_learnt = false;
    LIST_EACH (symbol, block->calls)
        LIST_EACH (callee, (*symbol)->definitions)
            if ((*callee)->row->unlabelled)
                has_learnt |= set(&graph->blocks.items[(*callee)->first_block].is_reached);
    bool stops = graph_stopping_call(graph, block) != NULL;
    LIST_EACH (way, block->ways) {
        struct graph_block *next = &graph->blocks.items[way->to];
        const struct label_row *label = graph_label_of(way->choice);
        if (!next->is_counted && (label ? label->covering_inputs > 0 : !stops && !misses_a_call(graph, next)))
            has_learnt |= set(&next->is_reached);
    }
    return (block->returns && !stops && set(&block->function->has_returned)) || has_learnt;
}

struct graph graph_read(struct arena *arena, const struct coverage *coverage)
{
    struct graph graph = {.functions = ARENA_ARRAY(arena, struct graph_function, coverage->functions.count),
                          .function_count = coverage->functions.count,
                          .stores.arena = arena};
    struct reader reader = {.arena = arena,
                            .coverage = coverage,
                            .graph = &graph,
                            .labels.arena = arena_new(),
                            .symbols.arena = arena};
    LIST_EACH (label, coverage->labels)
        *(const struct label_row **)map_slot(&reader.labels, label->id, strlen(label->id),
                                             sizeof(const struct label_row *)) = label;
    for (size_t i = 0; i < graph.function_count; i++)
        read_function(&reader, &coverage->functions.items[i], &graph.functions[i]);
    arena_free(reader.labels.arena);
    for (bool has_learnt = true; has_learnt;) {
        has_learnt = false;
        LIST_EACH (block, graph.blocks)
            has_learnt |= block->is_reached && infer_from(&graph, block);
    }
    return graph;
}
