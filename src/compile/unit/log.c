#include "compile/unit/log.h"

static json_t *describe_criterion(const struct criterion_tally *counts)
{
    return json_pack("{sI sI sI sI sI sI so}", "labels", (json_int_t)counts->labels, "infeasible",
                     (json_int_t)counts->infeasible, "retired", (json_int_t)counts->retired, "candidates",
                     (json_int_t)counts->candidates, "labelled", (json_int_t)counts->labelled, "capped",
                     (json_int_t)counts->capped, "skipped", tally_skipped_json(counts));
}

json_t *log_counts(const struct tally *tally)
{
    struct criterion_tally total = tally_total(tally);
    json_t *criteria = json_object();
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        if (tally->criteria[criterion].candidates > 0)
            json_object_set_new(criteria, criterion_name(criterion),
                                describe_criterion(&tally->criteria[criterion]));
    return json_pack("{sI sI sI sI sI so sI sI so}", "infeasible", (json_int_t)total.infeasible, "retired",
                     (json_int_t)total.retired, "too_hot", (json_int_t)tally->too_hot, "known",
                     (json_int_t)tally->known, "unknown", (json_int_t)tally->unknown, "skipped",
                     tally_skipped_json(&total), "skippable_conditions",
                     (json_int_t)tally->skippable_conditions, "evaluated_conditions",
                     (json_int_t)tally->evaluated_conditions, "criteria", criteria);
}

static json_t *describe_hot_sites(site_list sites)
{
    json_t *hot = json_array();
    LIST_EACH (site, sites) {
        json_int_t count = 0;
        LIST_EACH (label, (*site)->labels)
            count += label->standing == STANDING_TOO_HOT;
        if (count > 0)
            json_array_append_new(hot, json_pack("{so so sI sI sI}", "file", json_of_text((*site)->file),
                                                 "function", json_of_text((*site)->function->name), "line",
                                                 (json_int_t)(*site)->line, "runs", (json_int_t)(*site)->runs,
                                                 "labels", count));
    }
    return hot;
}

static void set_unless_empty(json_t *object, const char *key, json_t *array)
{
    if (json_array_size(array) > 0)
        json_object_set(object, key, array);
    json_decref(array);
}

json_t *log_json(const struct log_entry *entry)
{
    json_t *object =
        json_pack("{so ss sI so}", "file", json_of_text(entry->file), "language",
                  entry->is_other_language ? "c++" : "c", "labels",
                  (json_int_t)tally_total(&entry->tally).labels, "fallback", json_of_text(entry->fallback));
    json_object_update_new(object, log_counts(&entry->tally));
    json_t *criteria = json_array();
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        if (criteria_has(entry->frontier_criteria, criterion))
            json_array_append_new(criteria, json_string(criterion_name(criterion)));
    set_unless_empty(object, "hot_sites", describe_hot_sites(entry->sites));
    set_unless_empty(object, "criteria_from_frontier", criteria);
    set_unless_empty(object, "allow_matched", json_of_texts(entry->allowed));
    set_unless_empty(object, "allow_unmatched", json_of_texts(entry->unmatched));
    return object;
}

const char *log_format(struct arena *arena, const struct log_entry *entry)
{
    return string_format(arena, "%s\n", json_as_text(arena, log_json(entry), 0));
}
