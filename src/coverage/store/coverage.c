#include "coverage/store/coverage.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct site_row *coverage_add_site(struct arena *arena, struct coverage *coverage, struct site_row site)
{
    struct site_row *kept = ARENA_NEW(arena, struct site_row);
    LIST_PUSH(arena, coverage->sites, kept);
    *kept = site;
    kept->number = (int64_t)coverage->sites.count;
    return kept;
}

static void credit_approach(struct arena *arena, struct coverage *coverage, const struct approach *approach,
                            int64_t input)
{
    struct label_row *label = &coverage->labels.items[approach->label];
    if (label->covering_inputs > 0)
        return;
    struct closest_row run = closest_of_run(approach, input);
    if (!label->closest) {
        label->closest = ARENA_NEW(arena, struct closest_row);
        *label->closest = run;
        return;
    }
    int64_t holder = label->closest->input;
    int64_t size = coverage->inputs.items[input - 1].size,
            held_size = holder > 0 ? coverage->inputs.items[holder - 1].size : INT64_MAX;
    closest_merge(label->closest, &run, size < held_size || (size == held_size && input < holder));
}

void coverage_credit(struct arena *arena, struct coverage *coverage, const struct trace *trace, int64_t input)
{
    const struct input_row *row = coverage->inputs.items + (input - 1);
    /* How often a hang went round says nothing of the cost of a site, since fuzzers do not keep it. */
    bool has_hung = row->outcome == INPUT_TIMED_OUT;
    LIST_EACH (entry, trace->sites) {
        struct site_row *site = entry->site;
        if (__builtin_add_overflow(site->runs, has_hung ? 1 : entry->runs, &site->runs))
            site->runs = INT64_MAX;
        site->reaching_inputs += site->last_input != input;
        site->last_input = input;
    }
    LIST_EACH (index, trace->labels) {
        struct label_row *label = &coverage->labels.items[*index];
        const struct input_row *first = coverage_first_input(coverage, label);
        label->covering_inputs += label->last_input != input;
        label->last_input = input;
        if (!first || row->found_ms < first->found_ms || (row->found_ms == first->found_ms && row < first))
            label->first_input = input;
        label->closest = NULL;
    }
    LIST_EACH (index, trace->counters) {
        struct counter_row *counter = &coverage->counters.items[*index];
        counter->inputs += counter->last_input != input;
        counter->last_input = input;
    }
    LIST_EACH (approach, trace->approaches)
        credit_approach(arena, coverage, approach, input);
}

const struct input_row *coverage_first_input(const struct coverage *coverage, const struct label_row *label)
{
    return label->first_input > 0 ? &coverage->inputs.items[label->first_input - 1] : NULL;
}

const char *coverage_closest_path(const struct coverage *coverage, const struct closest_row *closest)
{
    return closest->input > 0 ? coverage->inputs.items[closest->input - 1].path : closest->path;
}

bool coverage_has_distances(const struct coverage *coverage)
{
    LIST_EACH (label, coverage->labels)
        if (label->closest || string_equals(label->criterion, "memory"))
            return true;
    return false;
}

const struct source_row *coverage_source(const struct coverage *coverage, const char *file)
{
    LIST_EACH (source, coverage->sources)
        if (strcmp(source->file, file) == 0)
            return source;
    return NULL;
}

enum status coverage_status(const struct coverage *coverage, const struct label_row *label)
{
    if (label->covering_inputs > 0)
        return STATUS_COVERED;
    if (label->reason)
        return STATUS_INFEASIBLE;
    if (!coverage->program)
        return STATUS_UNKNOWN;
    return label->site->reaching_inputs > 0 ? STATUS_UNCOVERED : STATUS_UNREACHED;
}

size_t coverage_count_outcome(const struct coverage *coverage, enum input_outcome outcome)
{
    size_t count = 0;
    LIST_EACH (input, coverage->inputs)
        count += input->outcome == outcome;
    return count;
}

static int compare_places(const void *left, const void *right)
{
    const struct label_row *one = *(const struct label_row *const *)left,
                           *other = *(const struct label_row *const *)right;
    int order = strcmp(one->site->file, other->site->file);
    if (order == 0)
        order = (one->site->line > other->site->line) - (one->site->line < other->site->line);
    return order != 0 ? order : (one > other) - (one < other);
}

void coverage_sort(struct arena *arena, struct coverage *coverage)
{
    size_t count = coverage->labels.count;
    const struct label_row **order = ARENA_ARRAY(arena, const struct label_row *, count);
    for (size_t i = 0; i < count; i++)
        order[i] = &coverage->labels.items[i];
    qsort((void *)order, count, sizeof(const struct label_row *), compare_places);
    coverage->labels.items = ARENA_ARRAY(arena, struct label_row, count);
    coverage->labels.capacity = count;
    for (size_t i = 0; i < count; i++)
        coverage->labels.items[i] = *order[i];
}

const char *status_name(enum status status)
{
    static const char *const names[STATUS_COUNT] = {"unknown", "unreached", "uncovered", "covered",
                                                    "infeasible"};
    return names[status];
}

const char *input_outcome_name(enum input_outcome outcome)
{
    static const char *const names[INPUT_OUTCOME_COUNT] = {"exited", "crashed", "timed-out"};
    return names[outcome];
}
