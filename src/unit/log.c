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
    add_skipped(json, &total);
    text_add_format(json, ", \"skippable_conditions\": %zu, \"evaluated_conditions\": %zu, \"criteria\": {",
                    tally->skippable_conditions, tally->evaluated_conditions);
    const char *separator = "";
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        const struct criterion_tally *counts = &tally->criteria[criterion];
        if (counts->candidates == 0)
            continue;
        text_add_format(
            json, "%s\"%s\": {\"labels\": %zu, \"candidates\": %zu, \"labelled\": %zu, \"capped\": %zu, ",
            separator, criterion_name(criterion), counts->labels, counts->candidates, counts->labelled,
            counts->capped);
        add_skipped(json, counts);
        text_add(json, "}");
        separator = ", ";
    }
    text_add(json, "}");
}

const char *log_format(struct arena *arena, const struct log_entry *entry)
{
    struct text json = {.arena = arena};
    text_add(&json, "{\"file\": ");
    text_add_json(&json, entry->file);
    text_add_format(
        &json, ", \"language\": \"%s\", \"labels\": %zu, \"infeasible\": 0, \"retired\": 0, \"fallback\": ",
        entry->is_other_language ? "c++" : "c", tally_total(&entry->tally).labels);
    if (entry->fallback)
        text_add_json(&json, entry->fallback);
    else
        text_add(&json, "null");
    text_add(&json, ", ");
    log_add_counts(&json, &entry->tally);
    text_add(&json, "}\n");
    return text_string(&json);
}
