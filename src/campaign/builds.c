#include "campaign/builds.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/keeper.h"
#include "base/path.h"
#include "campaign/labels_check.h"
#include "campaign/mirror.h"
#include "campaign/shelf.h"
#include "campaign/stamp.h"
#include "campaign/status.h"
#include "campaign/tree.h"
#include "cc/reuse.h"

#include <string.h>

static const struct campaign *campaign_of(const struct builds *builds)
{
    return builds->workshop.campaign;
}

static bool has_labels_of_its_own(const struct variant *variant)
{
    return variant->role == ROLE_MEASURED || variant->role == ROLE_SEARCHED;
}

/* Some builds try things that may fail. But one that has compiled no C has linked what an earlier build left.
 */
static bool check_hidden_failure(const struct workshop *workshop, const struct variant *variant,
                                 struct error *error)
{
    if (variant_check_for_errors(workshop->arena, variant, error))
        return true;
    if (variant->recipe && !file_has(stamp_log(workshop, variant), REUSE_COMPILED_C))
        return false;
    if (variant->role == ROLE_FUZZED)
        status_warn(error, "the campaign goes on, though the program may hold code of an earlier build");
    return true;
}

/* Takes the exit code of its build. */
static bool accept(struct builds *builds, struct variant *variant, int exit_code, struct error *error)
{
    const struct workshop *workshop = &builds->workshop;
    bool is_new = variant->start_ms != 0;
    variant->build_ms = is_new ? clock_ms() - variant->start_ms : 0;
    variant->is_built =
        variant_finish(workshop, variant, exit_code, error) &&
        (!is_new || check_hidden_failure(workshop, variant, error)) &&
        (!has_labels_of_its_own(variant) || variant->given ||
         labels_check(workshop->arena, variant, error)) &&
        (!is_new || !variant->recipe ||
         ((file_exists(stamp_log(workshop, variant)) || variant_refuse_other_compiler(error)) &&
          stamp_write(workshop, variant, error)));
    return variant->is_built;
}

/* Leaves it built, or with a keeper that builds it. */
static bool start(struct builds *builds, struct variant *variant, struct error *error)
{
    struct workshop *workshop = &builds->workshop;
    variant->is_tried = true;
    if (campaign_of(builds)->trial && variant->labels != LABELS_FRONTIER)
        return workshop_take_snapshot(workshop, error) && shelf_take(workshop, variant, error) &&
               accept(builds, variant, 0, error);
    bool is_there = variant->given != NULL;
    if (!is_there && !variant_find_earlier(workshop, variant, &is_there, error))
        return false;
    if (is_there && accept(builds, variant, 0, error))
        return true;
    if (variant->given)
        return false;
    struct process build;
    status_note("building %s", variant->name);
    variant->start_ms = clock_ms();
    return campaign_folder_check_room(workshop->folder, error) && workshop_take_snapshot(workshop, error) &&
           variant_prepare(workshop, variant, &build, error) && keeper_start(&build, &variant->keeper, error);
}

/* If something else has failed already, this only stops the build. */
static bool finish(struct builds *builds, struct variant *variant, bool is_wanted, struct error *error)
{
    if (!variant || !variant->keeper)
        return is_wanted;
    if (!is_wanted)
        keeper_ask_to_stop(variant->keeper);
    int exit_code = keeper_await(variant->keeper, variant_time_limit_ms(campaign_of(builds)));
    variant->keeper = 0;
    return is_wanted && !interrupt_is_pending() && accept(builds, variant, exit_code, error);
}

/* Makes those that are not built yet, side by side if there are jobs for that. `second` may be NULL. */
static bool make(struct builds *builds, struct variant *first, struct variant *second, struct error *error)
{
    int64_t start_ms = clock_ms();
    bool needs_second = second && !second->is_built, is_parallel = campaign_of(builds)->jobs > 1;
    bool is_made = first->is_built || start(builds, first, error);
    if (needs_second && is_parallel)
        is_made = is_made && start(builds, second, error);
    is_made = finish(builds, first, is_made, error);
    if (needs_second && !is_parallel)
        is_made = is_made && start(builds, second, error);
    is_made = finish(builds, second, is_made, error);
    builds->spent_ms += clock_ms() - start_ms;
    return interrupt_is_pending() ? FAIL(error, "interrupted") : is_made;
}

static struct pair describe_pair(const struct workshop *workshop, const char *name, enum labels labels)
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

/* An experiment judges by just those that its plan names. */
static void describe_sanitized(struct builds *builds)
{
    struct arena *arena = builds->workshop.arena;
    const struct campaign *campaign = campaign_of(builds);
    struct variant *sanitized = &builds->sanitized;
    *sanitized = (struct variant){.name = "sanitized", .role = ROLE_SANITIZED, .labels = LABELS_NONE};
    if (!campaign->trial)
        STRINGS_ADD(arena, &sanitized->sanitizers, "address", FAULT_USUAL_CHECKS);
    char *rest = campaign->sanitizers ? arena_string(arena, campaign->sanitizers) : NULL;
    for (const char *name = strsep(&rest, ","); name; name = strsep(&rest, ",")) {
        struct variant *variant = sanitized;
        if (string_equals(name, "memory") && !campaign->trial) {
            variant = &builds->uninitialised;
            *variant =
                (struct variant){.name = "uninitialised", .role = ROLE_SANITIZED, .labels = LABELS_NONE};
        }
        if (!strings_contain(variant->sanitizers, name))
            strings_add(arena, &variant->sanitizers, name);
    }
}

static bool describe_all(struct builds *builds, struct error *error)
{
    struct workshop *workshop = &builds->workshop;
    const struct target *target = &campaign_of(builds)->target;
    builds->measured = (struct variant){.name = "measure", .role = ROLE_MEASURED, .labels = LABELS_ALL};
    if (campaign_of(builds)->strategy->searches)
        builds->searched = (struct variant){.name = "search", .role = ROLE_SEARCHED, .labels = LABELS_ALL};
    builds->plain = describe_pair(workshop, "plain", LABELS_NONE);
    describe_sanitized(builds);
    struct variant *const all[] = {&builds->measured, &builds->searched, &builds->plain.fuzzed,
                                   &builds->sanitized};
    for (size_t i = 0; i < COUNT_OF(all) && target->builds.count > 0; i++) {
        all[i]->given = target->given[all[i]->role];
        all[i]->name = all[i]->given ? all[i]->name : NULL;
    }
    int64_t start_ms = clock_ms();
    if (target->tree)
        workshop->tree_digest = tree_digest(target->tree);
    else
        workshop->run_folder = mirror_make(workshop->arena, target->home, workshop->folder->mirror, error);
    LIST_EACH (part, target->parts)
        workshop->tree_digest =
            hash_pair(hash_pair(workshop->tree_digest, hash_string(part->to)), tree_digest(part->from));
    builds->spent_ms += clock_ms() - start_ms;
    return target->tree || workshop->run_folder;
}

static bool check_kind(struct builds *builds, struct variant *first, struct error *error)
{
    const struct campaign *campaign = campaign_of(builds);
    builds->workshop.is_harness = first->program.is_harness;
    if (!builds->workshop.is_harness && campaign->fuzzer->needs_harness)
        return variant_refuse_main(campaign->fuzzer, error);
    builds->workshop.knows_kind = true;
    if (!program_time_startup(&first->program, error))
        return false;
    builds->workshop.startup_ms = first->program.setting.startup_ms;
    string_list arguments = campaign->target.arguments;
    if (builds->workshop.is_harness &&
        (arguments.count > 1 || (arguments.count == 1 && !string_equals(arguments.items[0], "@@"))))
        status_note("warning: a harness takes no arguments, so they are ignored; see --fuzzer-args");
    return variant_finish(&builds->workshop, first, 0, error);
}

/* Each frontier is built from the tree as it is now. */
bool builds_start(struct builds *builds, struct error *error)
{
    return describe_all(builds, error) &&
           (campaign_of(builds)->strategy->labels != LABELS_FRONTIER ||
            workshop_take_snapshot(&builds->workshop, error)) &&
           make(builds, &builds->measured, NULL, error) && check_kind(builds, &builds->measured, error);
}

bool builds_make_first_plain(struct builds *builds, struct error *error)
{
    return describe_all(builds, error) && make(builds, &builds->plain.fuzzed, NULL, error);
}

bool builds_start_with_plain(struct builds *builds, struct error *error)
{
    const struct fuzzer *fuzzer = campaign_of(builds)->fuzzer;
    struct pair *plain = &builds->plain;
    if (!builds_make_first_plain(builds, error) || !check_kind(builds, &plain->fuzzed, error) ||
        !make(builds, &plain->fuzzed, fuzzer->needs_companion ? &plain->companion : NULL, error))
        return false;
    bool is_there = false;
    return !plain->companion.name || plain->companion.is_built ||
           (variant_find_earlier(&builds->workshop, &plain->companion, &is_there, error) &&
            (!is_there || accept(builds, &plain->companion, 0, error)));
}

bool builds_make_sanitized(struct builds *builds, struct error *error)
{
    return make(builds, &builds->sanitized, NULL, error);
}

bool builds_make_plain(struct builds *builds, struct error *error)
{
    return make_pair(builds, &builds->plain, error);
}

bool builds_make_labelled(struct builds *builds, size_t feasible, struct error *error)
{
    const struct workshop *workshop = &builds->workshop;
    enum labels labels = workshop->campaign->strategy->labels;
    builds->labelled_count++;
    const char *name =
        labels == LABELS_ALL ? "all" : string_format(workshop->arena, "frontier%zu", builds->labelled_count);
    struct pair pair = describe_pair(workshop, name, labels);
    if (!make_pair(builds, &pair, error))
        return false;
    pair.label_count = labels == LABELS_ALL ? feasible : labels_count_frontier(&pair.fuzzed, feasible);
    if (builds->labelled.fuzzed.is_built)
        folder_remove(builds->labelled.fuzzed.folder);
    if (builds->labelled.companion.is_built)
        folder_remove(builds->labelled.companion.folder);
    builds->labelled = pair;
    return true;
}

bool builds_make_ahead(struct builds *builds, size_t feasible, struct error *error)
{
    const struct campaign *campaign = campaign_of(builds);
    bool is_all = campaign->strategy->labels == LABELS_ALL;
    return (!is_all || builds_make_labelled(builds, feasible, error)) &&
           (!builds->searched.name || make(builds, &builds->searched, NULL, error)) &&
           ((is_all && campaign->plain_jobs == 0) || builds_make_plain(builds, error));
}

/* Returns whether the campaign can go on without it. */
static bool give_up(struct builds *builds, struct variant *variant, struct error *error)
{
    static const char *const consequences[ROLE_COUNT] = {
        [ROLE_MEASURED] = "the campaign goes on, and measures no labels",
        [ROLE_FUZZED] = "crashes are replayed without that build",
        [ROLE_COMPANION] = "the fuzzer goes on without that build",
        [ROLE_SANITIZED] =
            "crashes are replayed without that build, and faults that do not crash may go unseen",
        [ROLE_SEARCHED] = "the fuzzer goes on without the search"};
    if (interrupt_is_pending()) {
        variant->is_tried = false;
        return FAIL(error, "interrupted");
    }
    variant->has_failed = true;
    if ((variant->role == ROLE_SANITIZED && campaign_of(builds)->sanitizers) ||
        !campaign_folder_check_room(builds->workshop.folder, error))
        return false;
    status_warn(error, consequences[variant->role]);
    return true;
}

bool builds_begin(struct builds *builds, struct variant *variant, struct error *error)
{
    if (!variant->name || variant->is_tried || variant->is_built || builds->has_stopped)
        return true;
    int64_t start_ms = clock_ms();
    bool has_begun = start(builds, variant, error) || give_up(builds, variant, error);
    builds->spent_ms += clock_ms() - start_ms;
    return has_begun;
}

static bool needs_measured(const struct builds *builds)
{
    return builds->measured.name && (!builds->searched.name || builds->searched.has_failed);
}

bool builds_begin_beside(struct builds *builds, struct error *error)
{
    return builds_begin(builds, &builds->searched, error) &&
           builds_begin(builds, &builds->sanitized, error) &&
           builds_begin(builds, &builds->uninitialised, error) &&
           (!needs_measured(builds) || builds_begin(builds, &builds->measured, error));
}

#define BUILDS_BESIDE(builds)                                                                  \
    {&(builds)->searched, &(builds)->sanitized, &(builds)->uninitialised, &(builds)->measured, \
     &(builds)->plain.companion}

bool builds_attend(struct builds *builds, struct error *error)
{
    struct variant *const all[] = BUILDS_BESIDE(builds);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i]->keeper && process_has_ended(all[i]->keeper) && !finish(builds, all[i], true, error) &&
            !give_up(builds, all[i], error))
            return false;
    return true;
}

static bool is_pending(const struct variant *variant)
{
    return variant->name && !variant->is_built && !variant->has_failed;
}

bool builds_are_pending(const struct builds *builds)
{
    return !builds->has_stopped && !campaign_of(builds)->trial &&
           (is_pending(&builds->searched) || is_pending(&builds->sanitized) ||
            is_pending(&builds->uninitialised) || (needs_measured(builds) && is_pending(&builds->measured)));
}

void builds_stop(struct builds *builds)
{
    struct variant *const all[] = BUILDS_BESIDE(builds);
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]->keeper) {
            status_note("the %s build is not ready; the next run goes on with it", all[i]->name);
            keeper_ask_to_stop(all[i]->keeper);
        }
    }
    for (size_t i = 0; i < COUNT_OF(all); i++)
        finish(builds, all[i], false, NULL);
    builds->has_stopped = true;
}

const struct variant *builds_measuring(const struct builds *builds)
{
    return builds->searched.is_built   ? &builds->searched
           : builds->measured.is_built ? &builds->measured
                                       : NULL;
}

/* Without a plain build, a crash would be taken for one that needs labels. */
const struct subject *builds_find_for_triage(void *context, enum triage_build build)
{
    struct builds *builds = context;
    struct variant *const variants[TRIAGE_BUILD_COUNT] = {
        &builds->sanitized, &builds->uninitialised, &builds->plain.fuzzed, &builds->searched,
        builds->labelled.fuzzed.is_built ? &builds->labelled.fuzzed : &builds->measured};
    struct variant *variant = variants[build];
    struct error error;
    if (build == TRIAGE_PLAIN && is_pending(variant) && !make(builds, variant, NULL, &error))
        give_up(builds, variant, &error);
    if (!variant->is_built || variant->runs_only_in_fuzzer)
        return NULL;
    struct subject *subject = &builds->subjects[build];
    if (!subject->name || !string_equals(subject->name, variant->name))
        *subject = variant_as_subject(&builds->workshop, variant);
    return subject;
}
