#include "coverage/report/groups.h"

#include "base/map.h"
#include "base/table.h"
#include "label/criteria.h"

#include <stdlib.h>
#include <string.h>

static struct group *find_group(struct map *known, group_list *groups, const char *key, const char *name)
{
    struct group *group = map_slot(known, key, strlen(key), sizeof *group);
    if (!group->name) {
        group->name = name;
        LIST_PUSH(known->arena, *groups, group);
    }
    return group;
}

static void add_label(struct group *group, const struct coverage *coverage, const struct label_row *label)
{
    group->first = group->first ? group->first : label;
    group->labels++;
    group->by_status[coverage_status(coverage, label)]++;
}

group_list groups_count(struct arena *arena, const struct coverage *coverage, enum grouping grouping)
{
    struct map known = {.arena = arena};
    struct text key = {.arena = arena};
    group_list groups = {0}, filled = {0};
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT && grouping == BY_CRITERION; criterion++)
        find_group(&known, &groups, criterion_name(criterion), criterion_name(criterion));
    LIST_EACH (label, coverage->labels) {
        const char *const names[] = {label->criterion, label->site->file, label->site->function};
        key.length = 0;
        text_add(&key, names[grouping]);
        /* Static functions of different files may have one name. */
        if (grouping == BY_FUNCTION)
            text_add_format(&key, " %s", label->site->file);
        add_label(find_group(&known, &groups, text_string(&key), names[grouping]), coverage, label);
    }
    LIST_EACH (group, groups)
        if ((*group)->labels > 0)
            LIST_PUSH(arena, filled, *group);
    return filled;
}

struct group groups_of(const struct coverage *coverage, const struct label_row *labels, size_t count)
{
    struct group total = {.name = "total"};
    for (size_t i = 0; i < count; i++)
        add_label(&total, coverage, &labels[i]);
    return total;
}

struct group groups_total(const struct coverage *coverage)
{
    return groups_of(coverage, coverage->labels.items, coverage->labels.count);
}

size_t group_feasible(const struct group *group)
{
    return group->labels - group->by_status[STATUS_INFEASIBLE];
}

const char *group_share(struct arena *arena, const struct group *group)
{
    return table_share(arena, group->by_status[STATUS_COVERED], group_feasible(group));
}

static int compare_misses(const void *left, const void *right)
{
    const struct group *one = *(const struct group *const *)left,
                       *other = *(const struct group *const *)right;
    size_t first = one->by_status[STATUS_UNCOVERED], second = other->by_status[STATUS_UNCOVERED];
    return first != second ? (first < second) - (first > second)
                           : (one->first > other->first) - (one->first < other->first);
}

void groups_sort_by_misses(group_list *groups)
{
    if (groups->count > 0)
        qsort((void *)groups->items, groups->count, sizeof(struct group *), compare_misses);
}
