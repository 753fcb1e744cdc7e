#include "compile/unit/log_summary.h"

#include "base/encoding.h"
#include "base/table.h"

#include <string.h>

static size_t count_at(const json_t *object, const char *key)
{
    json_int_t value = json_integer_value(json_object_get(object, key));
    return value > 0 ? (size_t)value : 0;
}

static struct log_entry read_entry(struct arena *arena, const json_t *line)
{
    const char *fallback = json_string_value(json_object_get(line, "fallback"));
    const char *language = json_string_value(json_object_get(line, "language"));
    struct log_entry entry = {.file = arena_string(arena, json_string_value(json_object_get(line, "file"))),
                              .fallback = fallback ? arena_string(arena, fallback) : NULL,
                              .is_other_language = language && !string_equals(language, "c"),
                              .tally.skippable_conditions = count_at(line, "skippable_conditions"),
                              .tally.evaluated_conditions = count_at(line, "evaluated_conditions"),
                              .tally.too_hot = count_at(line, "too_hot"),
                              .tally.known = count_at(line, "known"),
                              .tally.unknown = count_at(line, "unknown"),
                              .allowed = json_texts_in(arena, line, "allow_matched"),
                              .unmatched = json_texts_in(arena, line, "allow_unmatched")};
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        const json_t *counts = json_object_get(json_object_get(line, "criteria"), criterion_name(criterion));
        struct criterion_tally *tally = &entry.tally.criteria[criterion];
        *tally = (struct criterion_tally){.labels = count_at(counts, "labels"),
                                          .infeasible = count_at(counts, "infeasible"),
                                          .retired = count_at(counts, "retired"),
                                          .candidates = count_at(counts, "candidates"),
                                          .labelled = count_at(counts, "labelled"),
                                          .capped = count_at(counts, "capped")};
        for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
            tally->skipped[skip] = count_at(json_object_get(counts, "skipped"), skip_name(skip));
    }
    return entry;
}

bool log_summary_read_log(struct arena *arena, const char *path, log_entries *entries, struct error *error)
{
    const char *text = NULL;
    if (!encoding_read_file(arena, path, &text, error))
        return false;
    char *rest = arena_string(arena, text ? text : "?");
    size_t number = 1;
    for (const char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n"), number++) {
        if (!line[strspn(line, " \t\r")])
            continue;
        json_t *object = json_loads(line, 0, NULL);
        bool is_entry = json_is_string(json_object_get(object, "file")) &&
                        json_is_object(json_object_get(object, "criteria"));
        if (is_entry)
            LIST_PUSH(arena, *entries, read_entry(arena, object));
        json_decref(object);
        if (!is_entry)
            return FAIL(error,
                        "%s:%zu: this is not a line of a FINECOV_LOG\n"
                        "give C files, a compile_commands.json, or a log as finecov-cc wrote it",
                        path, number);
    }
    return true;
}

static struct tally total_of(log_entries entries)
{
    struct tally total = {0};
    LIST_EACH (entry, entries)
        tally_add(&total, &entry->tally);
    return total;
}

enum figure { FIGURE_LABELS, FIGURE_INFEASIBLE, FIGURE_RETIRED, FIGURE_CANDIDATES, FIGURE_SHARE };

static void add_figure(struct table *table, const struct criterion_tally *counts, enum figure figure)
{
    const size_t figures[] = {counts->labels, counts->infeasible, counts->retired, counts->candidates};
    if (figure == FIGURE_SHARE)
        table_add(table, "%s", table_share(table->arena, counts->labelled, counts->candidates));
    else
        table_add(table, "%zu", figures[figure]);
}

static void add_row(struct table *table, const char *name, const struct tally *tally, criteria_set shown,
                    enum figure figure)
{
    table_start_row(table);
    table_add(table, "%s", name);
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        if (criteria_has(shown, criterion))
            add_figure(table, &tally->criteria[criterion], figure);
    struct criterion_tally total = tally_total(tally);
    add_figure(table, &total, figure);
}

static void print_counts(struct arena *arena, log_entries entries, const struct tally *total,
                         criteria_set shown, FILE *stream)
{
    struct table table = {.arena = arena};
    table_add_headings(&table, "file");
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        shown |= (criteria_set)(total->criteria[criterion].candidates > 0) << criterion;
        if (criteria_has(shown, criterion))
            table_add(&table, "%s", criterion_name(criterion));
    }
    table_add(&table, "total");
    LIST_EACH (entry, entries)
        if (!entry->fallback)
            add_row(&table, entry->file, &entry->tally, shown, FIGURE_LABELS);
    table_start_row(&table);
    add_row(&table, "labels", total, shown, FIGURE_LABELS);
    struct criterion_tally sum = tally_total(total);
    if (sum.infeasible > 0)
        add_row(&table, "left out as infeasible", total, shown, FIGURE_INFEASIBLE);
    if (sum.retired > 0)
        add_row(&table, "left out by the frontier", total, shown, FIGURE_RETIRED);
    add_row(&table, "candidate sites", total, shown, FIGURE_CANDIDATES);
    add_row(&table, "sites labelled", total, shown, FIGURE_SHARE);
    table_print(&table, stream);
}

static void print_skips(struct arena *arena, const struct criterion_tally *total, FILE *stream)
{
    struct table table = {.arena = arena, .has_note = true};
    table_add_headings(&table, "skipped,sites,why");
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++) {
        if (total->skipped[skip] == 0)
            continue;
        table_start_row(&table);
        table_add(&table, "%s", skip_name(skip));
        table_add(&table, "%zu", total->skipped[skip]);
        table_add(&table, "%s", skip_meaning(skip));
    }
    if (table.rows.count > 1) {
        fputc('\n', stream);
        table_print(&table, stream);
    }
}

void log_summary_print_unchanged(log_entries entries, FILE *stream)
{
    size_t others = 0;
    LIST_EACH (entry, entries) {
        others += entry->is_other_language;
        if (!entry->fallback || entry->is_other_language)
            continue;
        fputs("No labels in ", stream);
        print_plain(entry->file, stream);
        fputs(": ", stream);
        print_plain(entry->fallback, stream);
        fputs(".\n", stream);
    }
    if (others > 0)
        fprintf(stream, "C++ files, which get no labels: %zu.\n", others);
}

void log_summary_print(struct arena *arena, log_entries entries, criteria_set shown, FILE *stream)
{
    struct tally total = total_of(entries);
    struct criterion_tally sum = tally_total(&total);
    print_counts(arena, entries, &total, shown, stream);
    print_skips(arena, &sum, stream);
    fprintf(stream, "\nConditions that && and || may skip: %zu. Evaluated even then: %zu",
            total.skippable_conditions, total.evaluated_conditions);
    if (total.skippable_conditions > 0)
        fprintf(stream, " (%s)", table_share(arena, total.evaluated_conditions, total.skippable_conditions));
    fputs(".\n", stream);
    if (sum.capped > 0)
        fprintf(stream,
                "Decisions of more than 6 conditions, where mcc is capped at the labels of cc: %zu.\n",
                sum.capped);
    if (total.known + total.unknown > 0)
        fprintf(stream,
                "Labels that the frontier's file does not know, and keeps: %zu. Left out because their sites "
                "run too often: %zu.\n",
                total.unknown, total.too_hot);
    log_summary_print_unchanged(entries, stream);
}

void log_summary_warn_of_stale_frontier(log_entries entries)
{
    struct tally total = total_of(entries);
    if (total.unknown > total.known)
        fprintf(stderr,
                "finecov: warning: the frontier's coverage file knows only %zu of %zu labels\n"
                "  measure and guide with the same compiler, flags, criteria and FINECOV_ROOT\n",
                total.known, total.known + total.unknown);
}

string_list log_summary_unmatched(struct arena *arena, log_entries entries)
{
    struct map done = {.arena = arena};
    string_list unmatched = {0};
    LIST_EACH (entry, entries)
        LIST_EACH (pattern, entry->allowed)
            map_add(&done, *pattern);
    LIST_EACH (entry, entries)
        LIST_EACH (pattern, entry->unmatched)
            if (map_add(&done, *pattern))
                strings_add(arena, &unmatched, *pattern);
    return unmatched;
}

json_t *log_summary_json(log_entries entries)
{
    struct tally total = total_of(entries);
    json_t *object = log_counts(&total), *files = json_array();
    LIST_EACH (entry, entries)
        json_array_append_new(files, log_json(entry));
    json_object_set_new(object, "files", files);
    return object;
}
