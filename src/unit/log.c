#include "unit/log.h"

static void add_skipped(struct text *json, const struct criterion_tally *tally)
{
    const char *separator = "";
    text_add(json, "\"skipped\": {");
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++) {
        if (tally->skipped[skip] == 0)
            continue;
        text_add_format(json, "%s\"%s\": %zu", separator, skip_name(skip), tally->skipped[skip]);
        separator = ", ";
    }
    text_add(json, "}");
}

void log_add_counts(struct text *json, const struct tally *tally)
{
    struct criterion_tally total = tally_total(tally);
    text_add_format(
        json, "\"infeasible\": %zu, \"retired\": %zu, \"too_hot\": %zu, \"known\": %zu, \"unknown\": %zu, ",
        total.infeasible, total.retired, tally->too_hot, tally->known, tally->unknown);
    add_skipped(json, &total);
    text_add_format(json, ", \"skippable_conditions\": %zu, \"evaluated_conditions\": %zu, \"criteria\": {",
                    tally->skippable_conditions, tally->evaluated_conditions);
    const char *separator = "";
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        const struct criterion_tally *counts = &tally->criteria[criterion];
        if (counts->candidates == 0)
            continue;
        text_add_format(json,
                        "%s\"%s\": {\"labels\": %zu, \"infeasible\": %zu, \"retired\": %zu, \"candidates\": "
                        "%zu, \"labelled\": %zu, \"capped\": %zu, ",
                        separator, criterion_name(criterion), counts->labels, counts->infeasible,
                        counts->retired, counts->candidates, counts->labelled, counts->capped);
        add_skipped(json, counts);
        text_add(json, "}");
        separator = ", ";
    }
    text_add(json, "}");
}

static void add_hot_sites(struct text *json, site_list sites)
{
    bool has_any = false;
    LIST_EACH (site, sites) {
        size_t count = 0;
        LIST_EACH (label, (*site)->labels)
            count += label->standing == STANDING_TOO_HOT;
        if (count == 0)
            continue;
        text_add(json, has_any ? ", {\"file\": " : ", \"hot_sites\": [{\"file\": ");
        text_add_json(json, (*site)->file);
        text_add(json, ", \"function\": ");
        text_add_json(json, (*site)->function->name);
        text_add_format(json, ", \"line\": %u, \"runs\": %lld, \"labels\": %zu}", (*site)->line,
                        (long long)(*site)->runs, count);
        has_any = true;
    }
    text_add(json, has_any ? "]" : "");
}

static void add_strings(struct text *json, const char *key, string_list strings)
{
    LIST_EACH (string, strings) {
        text_add_format(json, string == strings.items ? ", \"%s\": [" : ", %.0s", key);
        text_add_json(json, *string);
    }
    text_add(json, strings.count > 0 ? "]" : "");
}

const char *log_format(struct arena *arena, const struct log_entry *entry)
{
    struct text json = {.arena = arena};
    text_add(&json, "{\"file\": ");
    text_add_json(&json, entry->file);
    text_add_format(&json, ", \"language\": \"%s\", \"labels\": %zu, \"fallback\": ",
                    entry->is_other_language ? "c++" : "c", tally_total(&entry->tally).labels);
    if (entry->fallback)
        text_add_json(&json, entry->fallback);
    else
        text_add(&json, "null");
    text_add(&json, ", ");
    log_add_counts(&json, &entry->tally);
    add_hot_sites(&json, entry->sites);
    string_list criteria = {0};
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        if (criteria_has(entry->frontier_criteria, criterion))
            strings_add(arena, &criteria, criterion_name(criterion));
    add_strings(&json, "criteria_from_frontier", criteria);
    add_strings(&json, "allow_matched", entry->allowed);
    add_strings(&json, "allow_unmatched", entry->unmatched);
    text_add(&json, "}\n");
    return text_string(&json);
}
