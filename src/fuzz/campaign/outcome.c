#include "fuzz/campaign/outcome.h"

#include "base/path.h"
#include "base/table.h"
#include "coverage/report/advice_text.h"
#include "coverage/report/summary.h"
#include "coverage/store/store.h"
#include "fuzz/bugs/bug_text.h"
#include "fuzz/output/summary.h"

static json_t *describe_rounds(const struct campaign_state *state)
{
    static const char *const builds[] = {
        [LABELS_FRONTIER] = "frontier", [LABELS_ALL] = "all", [LABELS_NONE] = "plain"};
    json_t *rounds = json_array();
    LIST_EACH (round, state->rounds)
        json_array_append_new(
            rounds,
            json_pack("{ss sI so so sI sI sI sI}", "build", builds[round->labels], "labels",
                      (json_int_t)round->label_count, "start", json_of_ms_as_seconds(round->start_ms),
                      "seconds", json_of_ms_as_seconds(round->end_ms - round->start_ms), "executions",
                      (json_int_t)round->progress.executions, "edges", (json_int_t)round->progress.edges,
                      "covered", (json_int_t)round->covered, "corpus", (json_int_t)round->corpus));
    return rounds;
}

/* Without a sanitized build, no input of the corpus has been checked. */
static size_t count_unchecked(const struct campaign_state *state)
{
    return checks_count_left(&state->intake.checks) +
           (state->builds.sanitized.is_built ? 0 : state->intake.checks.taken[FINDING_INPUT]);
}

static json_t *describe(const struct campaign_state *state, const struct coverage *coverage)
{
    static const char *const endings[ENDING_COUNT] = {"time", "interrupt", "fuzzer", "failure"};
    const struct campaign *campaign = state->campaign;
    const struct searching *search = &state->search;
    struct job_counts counts = engines_counts(&search->engines);
    uint64_t executions = counts.executions;
    LIST_EACH (round, state->rounds)
        executions += round->progress.executions;
    json_t *summary = json_pack(
        "{si ss ss sI ss so so so so s{so so so} sI sI so}", "format", 1, "fuzzer", campaign->fuzzer->name,
        "strategy", campaign->strategy->name, "jobs", (json_int_t)campaign->jobs, "ended_by",
        endings[state->ending], "seconds", json_of_ms_as_seconds(state_now_ms(state)), "build_seconds",
        json_of_ms_as_seconds(state->builds.spent_ms), "replay_seconds",
        json_of_ms_as_seconds(state->intake.spent_ms), "first_input_seconds",
        state->first_input_ms ? json_of_ms_as_seconds(state->first_input_ms) : json_null(), "cpu_seconds",
        "all", json_of_ms_as_seconds(clock_cpu_ms()), "fuzzer", json_of_ms_as_seconds(state->fuzzer_cpu_ms),
        "search", json_of_ms_as_seconds(counts.cpu_ms), "executions", (json_int_t)executions, "unchecked",
        (json_int_t)count_unchecked(state), "rounds", describe_rounds(state));
    if (campaign->strategy->searches)
        json_object_set_new(
            summary, "search",
            engines_summary(&search->engines, state->start_ms, search->searched_ms, search->handed_back));
    campaign_summary_add(state->arena, &state->folder, coverage, &state->intake.checks.triage.bugs, summary);
    return summary;
}

static void print(const struct campaign_state *state, const struct advice *advice, const json_t *summary)
{
    struct arena *arena = state->arena;
    const struct bugs *bugs = &state->intake.checks.triage.bugs;
    if (state->intake.has_coverage) {
        putchar('\n');
        summary_print_criteria(arena, advice->coverage, stdout);
        advice_print_brief(arena, advice);
    }
    bug_text_print(arena, bugs, state->folder.name);
    if (bugs->unreproduced > 0)
        printf("\n%zu of the crashes did not happen again: they are fixed, or need what an input that was "
               "not kept "
               "left in memory\n",
               bugs->unreproduced);
    if (count_unchecked(state) > 0)
        printf("\n%zu inputs have not run under AddressSanitizer, and may hide bugs%s\n",
               count_unchecked(state),
               state->builds.sanitized.has_failed || state->campaign->target.builds.count > 0
                   ? ""
                   : "; the same command goes on with them");
    int64_t useful_ms = state->fuzzer_cpu_ms + engines_counts(&state->search.engines).cpu_ms;
    printf("\ntime:    %.0f s; the fuzzer%s had %s of the processor time\n",
           (double)state_now_ms(state) / 1000, state->search.engines.jobs ? " and the search" : "",
           table_share(arena, (size_t)useful_ms, (size_t)clock_cpu_ms()));
    campaign_summary_print(arena, &state->folder, summary);
}

bool outcome_report(const struct campaign_state *state, struct error *error)
{
    struct arena *arena = state->arena;
    struct coverage coverage = {.program = target_name(&state->campaign->target)};
    if (state->intake.has_coverage && !store_read(arena, state->folder.coverage, &coverage, error))
        return false;
    if (state->intake.has_coverage && state->search.engines.jobs)
        intake_add_held(&state->intake, arena, state->search.searched_ms, &coverage);
    json_t *summary = describe(state, &coverage);
    struct advice advice = advice_make(arena, &coverage);
    bool is_written = campaign_summary_write(arena, &state->folder, &advice,
                                             &state->intake.checks.triage.bugs, summary, error);
    if (is_written)
        print(state, &advice, summary);
    json_decref(summary);
    return is_written;
}

bool outcome_check(const struct campaign_state *state, struct error *error)
{
    const struct campaign *campaign = state->campaign;
    const struct checks *checks = &state->intake.checks;
    size_t bugs = campaign->fails_on_crash ? bugs_count_failing(&checks->triage.bugs) : 0, arithmetic = 0;
    LIST_EACH (bug, checks->triage.bugs.list)
        arithmetic += campaign->fails_on_arithmetic && !(*bug)->is_fixed && fault_is_arithmetic((*bug)->kind);
    bool has_crashed = campaign->fails_on_crash && checks_has_new_crash(checks);
    if (bugs + arithmetic == 0 && !has_crashed)
        return true;
    size_t count = bugs > 0 ? bugs : arithmetic;
    error_set(error, EXIT_BELOW_THRESHOLD, "%s\nsee %s",
              count == 0 ? "the program crashed, though not again on any one input"
                         : string_format(state->arena, "%zu %s%s found", count,
                                         bugs > 0 ? "distinct bug" : "arithmetic fault",
                                         count == 1 ? " was" : "s were"),
              path_join(state->arena, state->folder.name, "report/index.html"));
    return false;
}
