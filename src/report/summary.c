#include "report/summary.h"

#include "base/map.h"
#include "criteria/criteria.h"
#include "report/table.h"

#include <string.h>

struct group {
    const char *name;
    size_t labels, by_status[STATUS_COUNT];
};

typedef LIST(struct group *) group_list;

static struct group *find_group(struct map *known, group_list *groups, const char *name)
{
    struct group *group = map_slot(known, name, strlen(name), sizeof *group);
    if (!group->name) {
        group->name = name;
        LIST_PUSH(known->arena, *groups, group);
    }
    return group;
}

/* Criteria come in the order of their table, and may have no labels. */
static group_list count_groups(struct arena *arena, const struct coverage *coverage, bool is_by_file)
{
    struct map known = {.arena = arena};
    group_list groups = {0};
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT && !is_by_file; criterion++)
        find_group(&known, &groups, criterion_name(criterion));
    LIST_EACH (label, coverage->labels) {
        struct group *group = find_group(&known, &groups, is_by_file ? label->site->file : label->criterion);
        group->labels++;
        group->by_status[coverage_status(coverage, label)]++;
    }
    return groups;
}

static void add_row(struct table *table, const struct group *group)
{
    table_start_row(table);
    table_add(table, "%s", group->name);
    table_add(table, "%zu", group->labels);
    table_add(table, "%zu", group->by_status[STATUS_COVERED]);
    table_add(table, "%zu", group->by_status[STATUS_UNCOVERED]);
    table_add(table, "%zu", group->by_status[STATUS_UNREACHED]);
    table_add(table, "%zu", group->by_status[STATUS_INFEASIBLE]);
    table_add(table, "%s",
              table_share(table->arena, group->by_status[STATUS_COVERED],
                          group->labels - group->by_status[STATUS_INFEASIBLE]));
}

static void print_groups(struct arena *arena, const struct coverage *coverage, bool is_by_file, FILE *stream)
{
    struct table table = {.arena = arena};
    table_add_headings(&table,
                       string_format(arena, "%s,labels,covered,uncovered,unreached,infeasible,coverage",
                                     is_by_file ? "file" : "criterion"));
    struct group total = {.name = "total"};
    group_list groups = count_groups(arena, coverage, is_by_file);
    LIST_EACH (group, groups) {
        if ((*group)->labels > 0)
            add_row(&table, *group);
        total.labels += (*group)->labels;
        for (enum status status = 0; status < STATUS_COUNT; status++)
            total.by_status[status] += (*group)->by_status[status];
    }
    if (!is_by_file)
        add_row(&table, &total);
    table_print(&table, stream);
}

void summary_print_criteria(struct arena *arena, const struct coverage *coverage, FILE *stream)
{
    print_groups(arena, coverage, false, stream);
}

void summary_print_files(struct arena *arena, const struct coverage *coverage, FILE *stream)
{
    print_groups(arena, coverage, true, stream);
}

void summary_print_inputs(const struct coverage *coverage, FILE *stream)
{
    print_plain(coverage->program, stream);
    fprintf(stream, ": %zu input%s, of which %zu crashed and %zu timed out\n", coverage->inputs.count,
            coverage->inputs.count == 1 ? "" : "s", coverage_count_outcome(coverage, INPUT_CRASHED),
            coverage_count_outcome(coverage, INPUT_TIMED_OUT));
}

void summary_add_json(struct text *json, const struct coverage *coverage)
{
    const char *separator = "";
    group_list groups = count_groups(json->arena, coverage, false);
    text_add(json, "{");
    LIST_EACH (group, groups) {
        if ((*group)->labels == 0)
            continue;
        text_add(json, separator);
        text_add_json(json, (*group)->name);
        text_add_format(json, ": {\"labels\": %zu", (*group)->labels);
        for (enum status status = STATUS_UNREACHED; status < STATUS_COUNT; status++)
            text_add_format(json, ", \"%s\": %zu", status_name(status), (*group)->by_status[status]);
        text_add(json, "}");
        separator = ", ";
    }
    text_add(json, "}");
}
