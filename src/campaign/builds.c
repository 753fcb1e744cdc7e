#include "campaign/builds.h"

#include "base/file.h"
#include "base/keeper.h"
#include "base/path.h"
#include "campaign/shelf.h"
#include "campaign/status.h"
#include "campaign/tree.h"
#include "report/census.h"
#include "unit/settings.h"

#include <string.h>

static bool start(struct builds *builds, struct variant *variant, pid_t *keeper, struct error *error)
{
    if (builds->workshop.campaign->trial && variant->labels != STRATEGY_FRONTIER)
        return shelf_take(&builds->workshop, variant, error);
    struct process build;
    status_note("building %s", variant->name);
    return campaign_folder_check_room(builds->workshop.folder, error) &&
           variant_prepare(&builds->workshop, variant, &build, error) && keeper_start(&build, keeper, error);
}

/* If something else has failed already, this only stops the build. */
static bool finish(struct builds *builds, struct variant *variant, pid_t keeper, bool is_wanted,
                   struct error *error)
{
    if (!keeper)
        return is_wanted;
    if (!is_wanted)
        keeper_ask_to_stop(keeper);
    int exit_code = keeper_await(keeper);
    return is_wanted && !interrupt_is_pending() &&
           variant_finish(&builds->workshop, variant, exit_code, error);
}

/* Makes those that are not built yet, side by side if there are jobs for that. `second` may be NULL. */
static bool make(struct builds *builds, struct variant *first, struct variant *second, struct error *error)
{
    int64_t start_ms = clock_ms();
    bool needs_second = second && !second->is_built, is_parallel = builds->workshop.campaign->jobs > 1;
    pid_t one = 0, other = 0;
    bool is_made = first->is_built || start(builds, first, &one, error);
    if (needs_second && is_parallel)
        is_made = is_made && start(builds, second, &other, error);
    is_made = finish(builds, first, one, is_made, error);
    if (needs_second && !is_parallel)
        is_made = is_made && start(builds, second, &other, error);
    is_made = finish(builds, second, other, is_made, error);
    builds->spent_ms += clock_ms() - start_ms;
    return interrupt_is_pending() ? FAIL(error, "interrupted") : is_made;
}

static struct pair describe_pair(const struct workshop *workshop, const char *name, enum strategy labels)
{
    struct pair pair = {.fuzzed = {.name = name, .role = ROLE_FUZZED, .labels = labels},
                        .companion = {.role = ROLE_COMPANION, .labels = labels}};
    if (workshop->campaign->wants_companion)
        pair.companion.name =
            string_format(workshop->arena, "%s-%s", name, workshop->campaign->fuzzer->companion);
    return pair;
}

static bool make_pair(struct builds *builds, struct pair *pair, struct error *error)
{
    return make(builds, &pair->fuzzed, pair->companion.name ? &pair->companion : NULL, error);
}

/* A file that was compiled several times, as libtool does, counts once. */
static struct tally read_tally(const struct variant *variant, bool warns)
{
    struct map seen = {.arena = arena_new()};
    census entries = {0};
    struct error ignored;
    struct tally total = {0};
    if (file_exists(variant->label_log))
        census_read_log(seen.arena, variant->label_log, &entries, &ignored);
    LIST_EACH (entry, entries) {
        if (!map_add(&seen, entry->file))
            continue;
        tally_add(&total, &entry->tally);
        if (warns && entry->fallback && !entry->is_other_language && file_exists(entry->file))
            status_note("warning: no labels in %s: %s", entry->file, entry->fallback);
    }
    arena_free(seen.arena);
    return total;
}

/* Labels that the user has asked for by name should not go missing unnoticed. */
static void warn_of_user_labels(const struct criterion_tally *user)
{
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
        if (user->skipped[skip] > 0)
            status_note("warning: %zu of your own labels %s left out: %s", user->skipped[skip],
                        user->skipped[skip] == 1 ? "is" : "are", skip_meaning(skip));
    if (user->candidates == 0 && settings_variable("FINECOV_LABELS"))
        status_note(
            "warning: FINECOV_LABELS names no statement of this program; `finecov labels` checks each line");
}

static bool check_labels(const struct builds *builds, struct error *error)
{
    struct tally tally = read_tally(&builds->measured, true);
    warn_of_user_labels(&tally.criteria[CRITERION_user]);
    if (file_has(builds->measured.program.path, "FINECOV_RECORD=") || tally_total(&tally).labels > 0)
        return true;
    if (!file_exists(builds->measured.label_log))
        return FAIL(error,
                    "the build compiled no C file through finecov\nmake it use $CC, or cc, gcc or clang "
                    "without a path, and let it compile anew");
    return FAIL(error,
                "the program has no labels\n`finecov labels %s` says why; a library in a system header "
                "needs FINECOV_ALLOW",
                builds->measured.label_log);
}

static bool check_kind(struct builds *builds, struct error *error)
{
    const struct campaign *campaign = builds->workshop.campaign;
    builds->workshop.is_harness = builds->measured.program.is_harness;
    if (!builds->workshop.is_harness)
        return !campaign->fuzzer->needs_harness ||
               FAIL(error,
                    "%s needs a harness, and the program has a main of its own\n"
                    "define LLVMFuzzerTestOneInput in its place, or choose --fuzzer afl",
                    campaign->fuzzer->title);
    string_list arguments = campaign->target.arguments;
    if (arguments.count > 1 || (arguments.count == 1 && !string_equals(arguments.items[0], "@@")))
        status_note("warning: a harness takes no arguments, so they are ignored; see --fuzzer-args");
    return variant_finish(&builds->workshop, &builds->measured, 0, error);
}

bool builds_start(struct builds *builds, struct error *error)
{
    struct workshop *workshop = &builds->workshop;
    builds->measured = (struct variant){.name = "measure", .role = ROLE_MEASURED, .labels = STRATEGY_ALL};
    builds->sanitized =
        (struct variant){.name = "sanitized", .role = ROLE_SANITIZED, .labels = STRATEGY_PLAIN};
    builds->plain = describe_pair(workshop, "plain", STRATEGY_PLAIN);
    workshop->snapshot = path_join(workshop->arena, workshop->folder->builds, "snapshot");
    int64_t start_ms = clock_ms();
    const char *tree = workshop->campaign->target.tree;
    if (tree && !tree_copy(tree, workshop->snapshot, error))
        return false;
    builds->spent_ms += clock_ms() - start_ms;
    return make(builds, &builds->measured, NULL, error) && check_labels(builds, error) &&
           check_kind(builds, error);
}

bool builds_make_sanitized(struct builds *builds, struct error *error)
{
    return make(builds, &builds->sanitized, NULL, error);
}

bool builds_make_plain(struct builds *builds, struct error *error)
{
    return make_pair(builds, &builds->plain, error);
}

static size_t count_frontier(const struct variant *variant, size_t feasible)
{
    struct tally tally = read_tally(variant, false);
    if (tally.known < feasible / 2)
        status_note(
            "warning: the %s build has only %zu of the %zu labels that were measured, so most were not "
            "retired; have the sources changed?",
            variant->name, tally.known, feasible);
    size_t retired = tally_total(&tally).retired;
    return tally.known > retired ? tally.known - retired : 0;
}

bool builds_make_labelled(struct builds *builds, size_t feasible, bool is_needed, struct error *error)
{
    const struct workshop *workshop = &builds->workshop;
    enum strategy labels = workshop->campaign->strategy;
    builds->labelled_count++;
    const char *name = labels == STRATEGY_ALL
                           ? "all"
                           : string_format(workshop->arena, "frontier%zu", builds->labelled_count);
    struct pair pair = describe_pair(workshop, name, labels);
    if (!make_pair(builds, &pair, error))
        return false;
    pair.label_count = labels == STRATEGY_ALL ? feasible : count_frontier(&pair.fuzzed, feasible);
    if (builds->labelled.fuzzed.is_built && !is_needed)
        folder_remove(builds->labelled.fuzzed.folder);
    if (builds->labelled.companion.is_built)
        folder_remove(builds->labelled.companion.folder);
    builds->labelled = pair;
    return true;
}

bool builds_make_ahead(struct builds *builds, size_t feasible, struct error *error)
{
    const struct campaign *campaign = builds->workshop.campaign;
    bool is_all = campaign->strategy == STRATEGY_ALL;
    return (!is_all || builds_make_labelled(builds, feasible, false, error)) &&
           ((is_all && campaign->plain_jobs == 0) || builds_make_plain(builds, error));
}

const struct program *builds_find_for_triage(void *context, enum triage_build build)
{
    struct builds *builds = context;
    struct variant *variant = build == TRIAGE_SANITIZED          ? &builds->sanitized
                              : build == TRIAGE_PLAIN            ? &builds->plain.fuzzed
                              : builds->labelled.fuzzed.is_built ? &builds->labelled.fuzzed
                                                                 : &builds->measured;
    struct error error;
    if (!variant->is_built && !variant->has_failed && !make(builds, variant, NULL, &error) &&
        !interrupt_is_pending()) {
        variant->has_failed = true;
        status_warn(&error, "crashes are replayed without that build");
    }
    return variant->is_built ? &variant->program : NULL;
}
