#include "experiment/study/bug_times.h"

#include "base/map.h"
#include "base/table.h"
#include "experiment/study/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 25 };

struct known_bug {
    const struct found_bug *first; /* the earliest find in any trial */
    wait_list *waits;              /* for each of the target's cells, the times of the finds */
    LIST(const struct result *) finders;
};

typedef LIST(struct known_bug *) known_bug_list;

static int compare_bugs(const void *left, const void *right)
{
    const struct found_bug *one = (*(struct known_bug *const *)left)->first,
                           *other = (*(struct known_bug *const *)right)->first;
    return one->time_ms != other->time_ms ? (one->time_ms > other->time_ms) - (one->time_ms < other->time_ms)
                                          : strcmp(one->id, other->id);
}

static void note_finds(struct map *by_id, cell_list cells, const struct cell *cell,
                       const struct result *result, known_bug_list *bugs)
{
    struct arena *arena = by_id->arena;
    LIST_EACH (found, result->bugs) {
        if (!found->is_listed)
            continue;
        struct known_bug *bug = map_slot(by_id, found->id, strlen(found->id), sizeof(struct known_bug));
        if (!bug->first) {
            *bug = (struct known_bug){.first = found, .waits = ARENA_ARRAY(arena, wait_list, cells.count)};
            LIST_PUSH(arena, *bugs, bug);
        }
        bug->first = found->time_ms < bug->first->time_ms ? found : bug->first;
        LIST_PUSH(arena, bug->waits[cell - cells.items],
                  (struct wait){.time = (double)found->time_ms / 1000});
        LIST_PUSH(arena, bug->finders, result);
    }
}

/* The earliest first. */
static known_bug_list collect(struct arena *arena, cell_list cells)
{
    struct map by_id = {.arena = arena};
    known_bug_list bugs = {0};
    LIST_EACH (cell, cells)
        LIST_EACH (result, cell->results)
            note_finds(&by_id, cells, cell, *result, &bugs);
    if (bugs.count > 0)
        qsort((void *)bugs.items, bugs.count, sizeof(struct known_bug *), compare_bugs);
    return bugs;
}

static struct survival estimate(const struct study *study, const struct known_bug *bug,
                                const struct cell *cell, wait_list waits)
{
    LIST_EACH (result, cell->results) {
        bool has_found = false;
        LIST_EACH (finder, bug->finders)
            has_found |= *finder == *result;
        if (!has_found)
            LIST_PUSH(study->arena, waits, (struct wait){(double)(*result)->account.elapsed_ms / 1000, true});
    }
    return statistics_survival(waits, (double)study->experiment->plan->time_ms / 1000);
}

static void add_bug(const struct study *study, cell_list cells, const struct known_bug *bug,
                    struct table *shown, struct table *all)
{
    table_start_row(shown);
    table_add(shown, "%s", bug->first->name);
    LIST_EACH (cell, cells) {
        if (cell->results.count == 0) {
            table_add(shown, "%s", "");
            continue;
        }
        wait_list finds = bug->waits[cell - cells.items];
        struct survival survival = estimate(study, bug, cell, finds);
        bool has_median = isfinite(survival.median);
        table_add(shown, "%zu/%zu%s%s", finds.count, cell->results.count, has_median ? ", " : "",
                  has_median ? table_duration(study->arena, (int64_t)(survival.median * 1000)) : "");
        tables_start_row(all, cell);
        table_add(all, "%s", bug->first->id);
        table_add(all, "%s", bug->first->name);
        table_add(all, "%zu", finds.count);
        table_add(all, "%zu", cell->results.count - finds.count);
        table_add(all, "%s", has_median ? string_format(study->arena, "%.1f", survival.median) : "");
        table_add(all, "%.1f", survival.mean);
    }
}

void bug_times_add(const struct study *study, struct document *document)
{
    struct table all = {.arena = study->arena};
    table_add_headings(&all, "target,arm,id,bug,found,censored,median seconds,restricted mean seconds");
    document_add_heading(document, "Time to each bug");
    document_add_paragraph(
        document, "In how many trials each bug was found, and its Kaplan-Meier median time. A trial that "
                  "ended without it is censored, so a bug that most trials miss has no median. At 0 ms, a "
                  "seed has the bug.");
    LIST_EACH (target, study->experiment->plan->targets) {
        cell_list cells = study_cells(study, target);
        known_bug_list bugs = collect(study->arena, cells);
        struct table shown = {.arena = study->arena};
        table_add_headings(&shown, target->name);
        LIST_EACH (cell, cells)
            table_add(&shown, "%s", cell->arm->section.name);
        LIST_EACH (bug, bugs)
            add_bug(study, cells, *bug, &shown, &all);
        shown.rows.count = bugs.count > MOST_SHOWN ? MOST_SHOWN + 1 : shown.rows.count;
        if (bugs.count == 0)
            document_add_paragraph(document, "No trial has found a bug in %s.", target->name);
        else
            document_add_table(document, &shown);
        if (bugs.count > MOST_SHOWN)
            document_add_paragraph(document, "Those are the earliest %d of %zu.", MOST_SHOWN, bugs.count);
    }
    document_attach_table(document, "bug-times", &all);
}
