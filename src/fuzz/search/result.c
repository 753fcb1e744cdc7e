#include "fuzz/search/result.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/table.h"
#include "coverage/report/advice_text.h"
#include "coverage/report/summary.h"
#include "coverage/store/store.h"
#include "fuzz/bugs/bug_label.h"
#include "fuzz/bugs/bug_text.h"
#include "fuzz/output/summary.h"
#include "fuzz/search/held.h"

#include <inttypes.h>

enum { MOST_PRINTED_FAULTS = 10 };

static bool measure(struct arena *arena, const struct search *search, const struct search_result *result,
                    struct coverage *coverage, struct error *error)
{
    const struct campaign_folder *folder = result->engines->folder;
    struct replay replay = {.command = search->command,
                            .conditions = result->engines->subject->program.conditions,
                            .timeout_ms = search->timeout_ms,
                            .jobs = search->jobs};
    if (!bug_labels_find(arena, result->bugs, replay, error))
        return false;
    if (file_size(folder->coverage) > 0 && !store_read(arena, folder->coverage, coverage, &(struct error){0}))
        *coverage = (struct coverage){0};
    if (!folder_list(arena, folder->findings[FINDING_INPUT], &replay.inputs, error) ||
        !folder_list(arena, folder->findings[FINDING_CRASH], &replay.inputs, error))
        return false;
    if (replay.inputs.count == 0)
        return FAIL(
            error,
            "no run of %s has ended within the time limit\ngive -i an input that ends, or raise --timeout",
            search->command.items[0]);
    return replay_run(arena, &replay, coverage, error) &&
           (!replay.is_other_build || store_keep_old(arena, folder->coverage, error)) &&
           held_merge(arena, folder, replay, result->end_ms - result->start_ms, coverage, error) &&
           store_write(folder->coverage, coverage, error);
}

/* The labels of `fault` that C leaves undefined, and that an input makes true. */
static label_list find_arithmetic(struct arena *arena, const struct coverage *coverage)
{
    string_list variants = {0};
    STRINGS_ADD(arena, &variants, "zero divisor", "overflow", "underflow", "negative shift", "long shift",
                "shifts a negative");
    label_list faults = {0};
    LIST_EACH (variant, variants)
        LIST_EACH (label, coverage->labels)
            if (label->covering_inputs > 0 && string_equals(label->variant, *variant) &&
                string_equals(label->criterion, "fault"))
                LIST_PUSH(arena, faults, label);
    return faults;
}

/* Below the campaign's folder, which may have moved since the input was measured. */
static const char *input_of(struct arena *arena, const struct coverage *coverage,
                            const struct label_row *label)
{
    const char *path = coverage_first_input(coverage, label)->path;
    return path_join(arena, path_name(path_folder(arena, path)), path_name(path));
}

static void add_arithmetic(struct arena *arena, const struct coverage *coverage, label_list faults,
                           json_t *list)
{
    LIST_EACH (each, faults) {
        const struct label_row *label = *each;
        const struct site_row *site = label->site;
        json_array_append_new(list,
                              json_pack("{sI so so so so so so}", "line", (json_int_t)site->line, "label",
                                        json_of_text(label->id), "kind", json_of_text(label->variant), "file",
                                        json_of_text(site->file), "function", json_of_text(site->function),
                                        "expression", json_of_text(site->expression), "input",
                                        json_of_text(input_of(arena, coverage, label))));
    }
}

static json_t *describe(const struct search *search, const struct search_result *result)
{
    return json_pack("{si ss ss sI ss so sf so sI s[] so}", "format", 1, "fuzzer", "none", "strategy",
                     "search", "jobs", (json_int_t)search->jobs, "ended_by", result->ended_by, "seconds",
                     json_of_ms_as_seconds(clock_ms() - result->start_ms), "build_seconds", 0.0,
                     "replay_seconds", json_of_ms_as_seconds(clock_ms() - result->end_ms), "executions",
                     (json_int_t)engines_counts(result->engines).executions, "rounds", "search",
                     engines_summary(result->engines, result->start_ms, result->end_ms - result->start_ms,
                                     result->sync ? result->sync->given : 0));
}

static void print_arithmetic(struct arena *arena, const struct coverage *coverage, label_list faults,
                             const char *folder)
{
    if (faults.count > 0)
        printf("\narithmetic faults, which fail no job:\n");
    for (size_t i = 0; i < faults.count && i < MOST_PRINTED_FAULTS; i++) {
        const struct site_row *site = faults.items[i]->site;
        print_plain(string_format(arena, "  %s in %s %s:%" PRId64 ": %s", faults.items[i]->variant,
                                  site->function, site->file, site->line, site->expression),
                    stdout);
        printf("\n    %s\n", path_join(arena, folder, input_of(arena, coverage, faults.items[i])));
    }
    if (faults.count > MOST_PRINTED_FAULTS)
        printf("  and %zu more, in summary.json\n", faults.count - MOST_PRINTED_FAULTS);
}

static void print_counts(const struct search_result *result)
{
    struct job_counts counts = engines_counts(result->engines);
    if (result->engines->finds.vanished > 0)
        printf("\n%zu crashes did not happen again in a new process, and were not kept: they need what "
               "earlier inputs "
               "left in memory\n",
               result->engines->finds.vanished);
    if (result->bugs->unreproduced > 0)
        printf("\n%zu of the earlier crashes no longer crash\n", result->bugs->unreproduced);
    if (counts.lost_states > 0)
        printf("\nthe program overwrote the engine's memory, which was made anew %zu times\n",
               counts.lost_states);
    printf("\nruns:    %" PRIu64 " in %.0f s\n", counts.executions,
           (double)(result->end_ms - result->start_ms) / 1000);
    if (result->sync)
        printf("sync:    %zu handed back to %s\n", result->sync->given, result->sync->folder);
}

bool result_report(struct arena *arena, const struct search *search, const struct search_result *result,
                   struct error *error)
{
    const struct campaign_folder *folder = result->engines->folder;
    struct coverage coverage = {0};
    if (!measure(arena, search, result, &coverage, error))
        return false;
    label_list faults = find_arithmetic(arena, &coverage);
    json_t *summary = describe(search, result);
    campaign_summary_add(arena, folder, &coverage, result->bugs, summary);
    add_arithmetic(arena, &coverage, faults, json_object_get(summary, "arithmetic"));
    struct advice advice = advice_make(arena, &coverage);
    bool is_written = campaign_summary_write(arena, folder, &advice, result->bugs, summary, error);
    if (is_written) {
        putchar('\n');
        summary_print_criteria(arena, &coverage, stdout);
        advice_print_brief(arena, &advice);
        print_arithmetic(arena, &coverage, faults, folder->name);
        bug_text_print(arena, result->bugs, folder->name);
        print_counts(result);
        campaign_summary_print(arena, folder, summary);
    }
    json_decref(summary);
    return is_written;
}
