#include "coverage/coverage.h"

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
