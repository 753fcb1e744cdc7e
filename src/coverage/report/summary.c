#include "coverage/report/summary.h"

#include "base/table.h"
#include "coverage/report/groups.h"

static struct table start_table(struct arena *arena, const char *first, const char *more)
{
    struct table table = {.arena = arena, .has_note = more[0]};
    table_add_headings(
        &table,
        string_format(arena, "%s,labels,covered,uncovered,unreached,infeasible,coverage%s", first, more));
    return table;
}

static void add_row(struct table *table, const struct group *group)
{
    static const enum status columns[] = {STATUS_COVERED, STATUS_UNCOVERED, STATUS_UNREACHED,
                                          STATUS_INFEASIBLE};
    table_start_row(table);
    table_add(table, "%s", group->name);
    table_add(table, "%zu", group->labels);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add(table, "%zu", group->by_status[columns[i]]);
    table_add(table, "%s", group_share(table->arena, group));
}

void summary_print_criteria(struct arena *arena, const struct coverage *coverage, FILE *stream)
{
    struct table table = start_table(arena, "criterion", "");
    group_list groups = groups_count(arena, coverage, BY_CRITERION);
    LIST_EACH (group, groups)
        add_row(&table, *group);
    struct group total = groups_total(coverage);
    add_row(&table, &total);
    table_print(&table, stream);
}

void summary_print_files(struct arena *arena, const struct coverage *coverage, FILE *stream)
{
    struct table table = start_table(arena, "file", "");
    group_list groups = groups_count(arena, coverage, BY_FILE);
    LIST_EACH (group, groups)
        add_row(&table, *group);
    table_print(&table, stream);
}

void summary_print_functions(struct arena *arena, const struct coverage *coverage, size_t most, FILE *stream)
{
    struct table table = start_table(arena, "function", ",place");
    group_list groups = groups_count(arena, coverage, BY_FUNCTION);
    groups_sort_by_misses(&groups);
    for (size_t i = 0; i < groups.count && i < most; i++) {
        const struct site_row *site = groups.items[i]->first->site;
        add_row(&table, groups.items[i]);
        table_add(&table, "%s:%lld", site->file, (long long)site->line);
    }
    table_print(&table, stream);
    if (groups.count > most)
        fprintf(stream, "and %zu more, which --functions prints\n", groups.count - most);
}

void summary_print_inputs(const struct coverage *coverage, FILE *stream)
{
    print_plain(coverage->program, stream);
    if (coverage->build == 0)
        fputs(": a test suite\n", stream);
    else
        fprintf(stream, ": %zu input%s, of which %zu crashed and %zu timed out\n", coverage->inputs.count,
                coverage->inputs.count == 1 ? "" : "s", coverage_count_outcome(coverage, INPUT_CRASHED),
                coverage_count_outcome(coverage, INPUT_TIMED_OUT));
}

json_t *summary_json(struct arena *arena, const struct coverage *coverage)
{
    group_list groups = groups_count(arena, coverage, BY_CRITERION);
    json_t *criteria = json_object();
    LIST_EACH (group, groups) {
        json_t *counts = json_pack("{sI}", "labels", (json_int_t)(*group)->labels);
        for (enum status status = STATUS_UNREACHED; status < STATUS_COUNT; status++)
            json_object_set_new(counts, status_name(status),
                                json_integer((json_int_t)(*group)->by_status[status]));
        json_object_set_new(criteria, (*group)->name, counts);
    }
    return criteria;
}
