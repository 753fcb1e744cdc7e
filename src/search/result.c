#include "search/result.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "coverage/replay.h"
#include "coverage/store.h"
#include "report/html.h"
#include "report/summary.h"
#include "report/table.h"

#include <inttypes.h>

enum { MOST_PRINTED_FAULTS = 10 };

typedef LIST(const struct label_row *) label_list;

static bool measure(struct arena *arena, const struct search *search, const struct campaign_folder *folder,
                    struct coverage *coverage, struct error *error)
{
    struct replay replay = {
        .command = search->command, .timeout_ms = search->timeout_ms, .jobs = search->jobs};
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

static void add_arithmetic(struct text *json, const struct coverage *coverage, label_list faults)
{
    text_add(json, ",\n \"arithmetic\": [");
    LIST_EACH (each, faults) {
        const struct label_row *label = *each;
        const char *const fields[][2] = {{"label", label->id},
                                         {"kind", label->variant},
                                         {"file", label->site->file},
                                         {"function", label->site->function},
                                         {"expression", label->site->expression},
                                         {"input", input_of(json->arena, coverage, label)}};
        text_add_format(json, "%s\n  {\"line\": %" PRId64, each == faults.items ? "" : ",",
                        label->site->line);
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            text_add_format(json, ", \"%s\": ", fields[i][0]);
            text_add_json(json, fields[i][1]);
        }
        text_add(json, "}");
    }
    text_add(json, "]");
}

static double seconds(int64_t time_ms)
{
    return (double)time_ms / 1000;
}

static void add_counts(struct text *json, const struct search *search, const struct finds *finds,
                       const struct search_result *result)
{
    const struct job_counts *counts = &result->counts;
    text_add_format(
        json,
        "{\"format\": 1, \"fuzzer\": \"none\", \"strategy\": \"search\", \"jobs\": %zu, \"ended_by\": "
        "\"%s\",\n"
        " \"seconds\": %.1f, \"build_seconds\": 0.0, \"replay_seconds\": %.1f, \"executions\": %" PRIu64 ",\n"
        " \"corpus\": %zu, \"crashes\": %zu, \"hangs\": %zu, \"rounds\": [],\n",
        search->jobs, result->ended_by, seconds(clock_ms() - result->start_ms),
        seconds(clock_ms() - result->end_ms), counts->executions, finds->counts[FINDING_INPUT],
        finds->counts[FINDING_CRASH], finds->counts[FINDING_HANG]);
    text_add_format(
        json,
        " \"search\": {\"seconds\": %.2f, \"first_run_seconds\": %.2f, \"processes\": %" PRIu64
        ", \"lost_states\": %zu, \"state_mib\": %zu, \"vanished_crashes\": %zu, \"handed_back\": %zu},\n",
        seconds(result->end_ms - result->start_ms), seconds(counts->first_run_ms - result->start_ms),
        counts->processes, counts->lost_states, counts->state_bytes >> 20, finds->vanished,
        finds->sync ? finds->sync->given : 0);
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

static void print_counts(struct arena *arena, const struct finds *finds, const struct search_result *result)
{
    static const char *const names[FINDING_COUNT] = {"corpus: ", "crashes:", "hangs:  "};
    const struct campaign_folder *folder = finds->campaign;
    if (finds->vanished > 0)
        printf("\n%zu crashes did not happen again in a new process, and were not kept: they need what "
               "earlier inputs "
               "left in memory\n",
               finds->vanished);
    if (finds->confirmer->bugs.unreproduced > 0)
        printf("\n%zu of the earlier crashes no longer crash\n", finds->confirmer->bugs.unreproduced);
    if (result->counts.lost_states > 0)
        printf("\nthe program overwrote the engine's memory, which was made anew %zu times\n",
               result->counts.lost_states);
    printf("\nruns:    %" PRIu64 " in %.0f s\n", result->counts.executions,
           seconds(result->end_ms - result->start_ms));
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++)
        printf("%s %zu in %s\n", names[finding], finds->counts[finding],
               path_join(arena, folder->name, path_name(folder->findings[finding])));
    if (finds->sync)
        printf("sync:    %zu handed back to %s\n", finds->sync->given, finds->sync->folder);
    printf("report:  %s\n", path_join(arena, folder->name, "report/index.html"));
}

bool result_report(struct arena *arena, const struct search *search, const struct finds *finds,
                   const struct search_result *result, struct error *error)
{
    const struct campaign_folder *folder = finds->campaign;
    const struct bugs *bugs = &finds->confirmer->bugs;
    struct coverage coverage = {0};
    if (!measure(arena, search, folder, &coverage, error) ||
        !html_write(&coverage, bugs, path_join(arena, folder->path, "report"), error))
        return false;
    label_list faults = find_arithmetic(arena, &coverage);
    struct text json = {.arena = arena};
    add_counts(&json, search, finds, result);
    text_add(&json, " \"criteria\": ");
    summary_add_json(&json, &coverage);
    bugs_add_json(&json, bugs);
    add_arithmetic(&json, &coverage, faults);
    text_add(&json, "}\n");
    if (!file_write(path_join(arena, folder->path, "summary.json"), json.bytes, json.length, error))
        return false;
    putchar('\n');
    summary_print_criteria(arena, &coverage, stdout);
    print_arithmetic(arena, &coverage, faults, folder->name);
    bugs_print(arena, bugs, folder->name);
    print_counts(arena, finds, result);
    return true;
}
