#include "campaign/outcome.h"

#include "base/file.h"
#include "base/path.h"
#include "coverage/store.h"
#include "report/html.h"
#include "report/summary.h"
#include "report/table.h"

#include <inttypes.h>

static double seconds(int64_t time_ms)
{
    return (double)time_ms / 1000;
}

static void add_rounds(struct text *json, const struct outcome *outcome)
{
    text_add(json, ",\n \"rounds\": [");
    LIST_EACH (round, outcome->rounds)
        text_add_format(
            json,
            "%s\n  {\"build\": \"%s\", \"labels\": %zu, \"start\": %.1f, \"seconds\": %.1f, "
            "\"executions\": %" PRIu64 ", \"edges\": %" PRIu64 ", \"covered\": %zu, \"corpus\": %zu}",
            round == outcome->rounds.items ? "" : ",", strategy_name(round->labels), round->label_count,
            seconds(round->start_ms), seconds(round->end_ms - round->start_ms), round->progress.executions,
            round->progress.edges, round->covered, round->corpus);
    text_add(json, "]");
}

static bool write_summary(const struct outcome *outcome, const struct harvest *harvest,
                          const struct coverage *coverage, struct error *error)
{
    static const char *const endings[ENDING_COUNT] = {"time", "interrupt", "fuzzer", "failure"};
    const struct workshop *workshop = &harvest->builds->workshop;
    const struct campaign *campaign = workshop->campaign;
    uint64_t executions = 0;
    LIST_EACH (round, outcome->rounds)
        executions += round->progress.executions;
    struct text json = {.arena = workshop->arena};
    text_add_format(
        &json,
        "{\"format\": 1, \"fuzzer\": \"%s\", \"strategy\": \"%s\", \"jobs\": %zu, \"ended_by\": \"%s\",\n"
        " \"seconds\": %.1f, \"build_seconds\": %.1f, \"replay_seconds\": %.1f, \"executions\": %" PRIu64
        ",\n \"corpus\": %zu, \"crashes\": %zu, \"hangs\": %zu,\n \"criteria\": ",
        campaign->fuzzer->name, strategy_name(campaign->strategy), campaign->jobs, endings[outcome->ending],
        seconds(clock_ms() - outcome->start_ms), seconds(harvest->builds->spent_ms),
        seconds(harvest->spent_ms), executions, harvest->counts[FINDING_INPUT],
        harvest->counts[FINDING_CRASH], harvest->counts[FINDING_HANG]);
    summary_add_json(&json, coverage);
    add_rounds(&json, outcome);
    bugs_add_json(&json, &harvest->triage.bugs);
    text_add(&json, "}\n");
    return file_write(path_join(json.arena, workshop->folder->path, "summary.json"), json.bytes, json.length,
                      error);
}

static void print_summary(const struct outcome *outcome, const struct harvest *harvest,
                          const struct coverage *coverage)
{
    static const char *const names[FINDING_COUNT] = {"corpus: ", "crashes:", "hangs:  "};
    const struct workshop *workshop = &harvest->builds->workshop;
    const struct campaign_folder *folder = workshop->folder;
    struct arena *arena = workshop->arena;
    putchar('\n');
    summary_print_criteria(arena, coverage, stdout);
    const struct bugs *bugs = &harvest->triage.bugs;
    bugs_print(arena, bugs, folder->name);
    if (bugs->unreproduced > 0)
        printf("\n%zu of the crashes did not happen again when run alone: they are fixed, made a harness "
               "call exit, "
               "or need what earlier inputs left in memory\n",
               bugs->unreproduced);
    int64_t elapsed_ms = clock_ms() - outcome->start_ms;
    printf("\ntime:    %.0f s, of which builds and replays took %s\n", seconds(elapsed_ms),
           table_share(arena, (size_t)(harvest->builds->spent_ms + harvest->spent_ms), (size_t)elapsed_ms));
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++)
        printf("%s %zu in %s\n", names[finding], harvest->counts[finding],
               path_join(arena, folder->name, path_name(folder->findings[finding])));
    printf("report:  %s\n", path_join(arena, folder->name, "report/index.html"));
}

bool outcome_report(const struct outcome *outcome, const struct harvest *harvest, struct error *error)
{
    const struct workshop *workshop = &harvest->builds->workshop;
    struct coverage coverage = {0};
    if (!store_read(workshop->arena, workshop->folder->coverage, &coverage, error) ||
        !html_write(&coverage, &harvest->triage.bugs,
                    path_join(workshop->arena, workshop->folder->path, "report"), error) ||
        !write_summary(outcome, harvest, &coverage, error))
        return false;
    print_summary(outcome, harvest, &coverage);
    return true;
}
