#include "fuzz/builds/builds.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/supervisor.h"
#include "compile/wrapper/reuse.h"
#include "fuzz/builds/labels_check.h"
#include "fuzz/builds/run_folder.h"
#include "fuzz/builds/stamp.h"
#include "fuzz/builds/tree.h"
#include "fuzz/output/status.h"

#include <string.h>

static const struct build_settings *settings_of(const struct builds *builds)
{
    return &builds->context.settings;
}

static bool has_labels_of_its_own(const struct variant *variant)
{
    return variant->kind == BUILD_MEASURING || variant->kind == BUILD_SEARCH;
}

/* Some builds try things that may fail. But one that has compiled no C has linked what an earlier build left.
 */
static bool check_hidden_failure(const struct build_context *context, const struct variant *variant,
                                 struct error *error)
{
    if (variant_check_for_errors(context->arena, variant, error))
        return true;
    if (variant->recipe && !file_has(stamp_log(context, variant), REUSE_COMPILED_C))
        return false;
    if (build_is_fuzzed(variant->kind))
        status_warn(error, "the campaign goes on, though the program may hold code of an earlier build");
    return true;
}

/* Takes the exit code of its build. */
static bool accept(struct builds *builds, struct variant *variant, int exit_code, struct error *error)
{
    const struct build_context *context = &builds->context;
    bool is_new = variant->start_ms != 0;
    variant->build_ms = is_new ? clock_ms() - variant->start_ms : 0;
    variant->is_built =
        variant_finish(context, variant, exit_code, error) &&
        (!is_new || check_hidden_failure(context, variant, error)) &&
        (!has_labels_of_its_own(variant) || variant->given || labels_check(context->arena, variant, error)) &&
        (!is_new || !variant->recipe ||
         ((file_exists(stamp_log(context, variant)) || variant_refuse_other_compiler(error)) &&
          stamp_write(context, variant, error)));
    return variant->is_built;
}

/* Leaves it built, or with a supervisor that builds it. */
static bool start(struct builds *builds, struct variant *variant, struct error *error)
{
    struct build_context *context = &builds->context;
    variant->is_tried = true;
    if (settings_of(builds)->prebuilt && variant->labels != LABELS_FRONTIER)
        return build_context_take_snapshot(context, error) &&
               settings_of(builds)->prebuilt->take(context, variant, error) &&
               accept(builds, variant, 0, error);
    bool is_there = variant->given != NULL;
    if (!is_there && !variant_find_earlier(context, variant, &is_there, error))
        return false;
    if (is_there && accept(builds, variant, 0, error))
        return true;
    if (variant->given)
        return false;
    struct process build;
    status_note("building %s", variant->name);
    variant->start_ms = clock_ms();
    return campaign_folder_check_room(context->folder, error) &&
           build_context_take_snapshot(context, error) && variant_prepare(context, variant, &build, error) &&
           supervisor_start(&build, &variant->supervisor, error);
}

/* If something else has failed already, this only stops the build. */
static bool finish(struct builds *builds, struct variant *variant, bool is_wanted, struct error *error)
{
    if (!variant || !variant->supervisor)
        return is_wanted;
    if (!is_wanted)
        supervisor_ask_to_stop(variant->supervisor);
    int exit_code = supervisor_await(variant->supervisor, variant_time_limit_ms(settings_of(builds)));
    variant->supervisor = 0;
    return is_wanted && !interrupt_is_pending() && accept(builds, variant, exit_code, error);
}

/* Makes those that are not built yet, side by side if there are jobs for that. `second` may be NULL. */
static bool make(struct builds *builds, struct variant *first, struct variant *second, struct error *error)
{
    int64_t start_ms = clock_ms();
    bool needs_second = second && !second->is_built, is_parallel = settings_of(builds)->jobs > 1;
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

static struct pair describe_pair(const struct build_context *context, const char *name, enum labels labels)
{
    struct pair pair = {.fuzzed = {.name = name,
                                   .kind = labels == LABELS_NONE ? BUILD_PLAIN : BUILD_LABELLED,
                                   .labels = labels},
                        .companion = {.kind = BUILD_COMPANION, .labels = labels}};
    if (context->settings.wants_companion)
        pair.companion.name =
            string_format(context->arena, "%s-%s", name, context->settings.fuzzer->companion);
    return pair;
}

static bool make_pair(struct builds *builds, struct pair *pair, struct error *error)
{
    return make(builds, &pair->fuzzed, pair->companion.name ? &pair->companion : NULL, error);
}

static void describe_sanitized(struct builds *builds)
{
    struct arena *arena = builds->context.arena;
    const struct build_settings *settings = settings_of(builds);
    struct variant *sanitized = &builds->sanitized;
    *sanitized = (struct variant){.name = "sanitized", .kind = BUILD_SANITIZED, .labels = LABELS_NONE};
    if (!settings->prebuilt)
        STRINGS_ADD(arena, &sanitized->sanitizers, "address", FAULT_USUAL_CHECKS);
    char *rest = settings->sanitizers ? arena_string(arena, settings->sanitizers) : NULL;
    for (const char *name = strsep(&rest, ","); name; name = strsep(&rest, ",")) {
        struct variant *variant = sanitized;
        if (string_equals(name, "memory") && !settings->prebuilt) {
            variant = &builds->uninitialised;
            *variant =
                (struct variant){.name = "uninitialised", .kind = BUILD_UNINITIALISED, .labels = LABELS_NONE};
        }
        if (!strings_contain(variant->sanitizers, name))
            strings_add(arena, &variant->sanitizers, name);
    }
}

static bool describe_all(struct builds *builds, struct error *error)
{
    struct build_context *context = &builds->context;
    const struct target *target = settings_of(builds)->target;
    builds->measured = (struct variant){.name = "measure", .kind = BUILD_MEASURING, .labels = LABELS_ALL};
    if (settings_of(builds)->searches)
        builds->searched = (struct variant){.name = "search", .kind = BUILD_SEARCH, .labels = LABELS_ALL};
    builds->plain = describe_pair(context, "plain", LABELS_NONE);
    describe_sanitized(builds);
    struct variant *const all[] = {&builds->measured, &builds->searched, &builds->plain.fuzzed,
                                   &builds->sanitized};
    for (size_t i = 0; i < COUNT_OF(all) && target->builds.count > 0; i++) {
        all[i]->given = target->given[all[i]->kind];
        all[i]->name = all[i]->given ? all[i]->name : NULL;
    }
    int64_t start_ms = clock_ms();
    if (target->tree)
        context->tree_digest = tree_digest(target->tree);
    else
        context->run_folder =
            run_folder_make(context->arena, target->home, context->folder->run_folders, error);
    LIST_EACH (part, target->parts)
        context->tree_digest =
            hash_pair(hash_pair(context->tree_digest, hash_string(part->to)), tree_digest(part->from));
    builds->spent_ms += clock_ms() - start_ms;
    return target->tree || context->run_folder;
}

static bool check_kind(struct builds *builds, struct variant *first, struct error *error)
{
    const struct build_settings *settings = settings_of(builds);
    builds->context.is_harness = first->program.is_harness;
    if (!builds->context.is_harness && settings->fuzzer->needs_harness)
        return variant_refuse_main(settings->fuzzer, error);
    builds->context.knows_kind = true;
    if (!program_time_startup(&first->program, error))
        return false;
    builds->context.startup_ms = first->program.conditions.startup_ms;
    string_list arguments = settings->target->arguments;
    if (builds->context.is_harness &&
        (arguments.count > 1 || (arguments.count == 1 && !string_equals(arguments.items[0], "@@"))))
        status_note("warning: a harness takes no arguments, so they are ignored; see --fuzzer-args");
    return variant_finish(&builds->context, first, 0, error);
}

/* Each frontier is built from the tree as it is now. */
bool builds_start(struct builds *builds, struct error *error)
{
    return describe_all(builds, error) &&
           (settings_of(builds)->labels != LABELS_FRONTIER ||
            build_context_take_snapshot(&builds->context, error)) &&
           make(builds, &builds->measured, NULL, error) && check_kind(builds, &builds->measured, error);
}

bool builds_make_first_plain(struct builds *builds, struct error *error)
{
    return describe_all(builds, error) && make(builds, &builds->plain.fuzzed, NULL, error);
}

bool builds_start_with_plain(struct builds *builds, struct error *error)
{
    const struct fuzzer *fuzzer = settings_of(builds)->fuzzer;
    struct pair *plain = &builds->plain;
    if (!builds_make_first_plain(builds, error) || !check_kind(builds, &plain->fuzzed, error) ||
        !make(builds, &plain->fuzzed, fuzzer->needs_companion ? &plain->companion : NULL, error))
        return false;
    bool is_there = false;
    return !plain->companion.name || plain->companion.is_built ||
           (variant_find_earlier(&builds->context, &plain->companion, &is_there, error) &&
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
    const struct build_context *context = &builds->context;
    enum labels labels = context->settings.labels;
    builds->labelled_count++;
    const char *name =
        labels == LABELS_ALL ? "all" : string_format(context->arena, "frontier%zu", builds->labelled_count);
    struct pair pair = describe_pair(context, name, labels);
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

bool builds_make_ahead(struct builds *builds, size_t feasible, bool has_plain_jobs, struct error *error)
{
    const struct build_settings *settings = settings_of(builds);
    bool is_all = settings->labels == LABELS_ALL;
    return (!is_all || builds_make_labelled(builds, feasible, error)) &&
           (!builds->searched.name || make(builds, &builds->searched, NULL, error)) &&
           ((is_all && !has_plain_jobs) || builds_make_plain(builds, error));
}

/* Returns whether the campaign can go on without it. */
static bool give_up(struct builds *builds, struct variant *variant, struct error *error)
{
    static const char unseen[] =
        "crashes are replayed without that build, and faults that do not crash may go unseen";
    static const char *const consequences[BUILD_KIND_COUNT] = {
        [BUILD_SANITIZED] = unseen,
        [BUILD_UNINITIALISED] = unseen,
        [BUILD_PLAIN] = "crashes are replayed without that build",
        [BUILD_SEARCH] = "the fuzzer goes on without the search",
        [BUILD_MEASURING] = "the campaign goes on, and measures no labels",
        [BUILD_COMPANION] = "the fuzzer goes on without that build"};
    if (interrupt_is_pending()) {
        variant->is_tried = false;
        return FAIL(error, "interrupted");
    }
    variant->has_failed = true;
    if ((build_is_sanitized(variant->kind) && settings_of(builds)->sanitizers) ||
        !campaign_folder_check_room(builds->context.folder, error))
        return false;
    status_warn(error, consequences[variant->kind]);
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
        if (all[i]->supervisor && process_has_ended(all[i]->supervisor) &&
            !finish(builds, all[i], true, error) && !give_up(builds, all[i], error))
            return false;
    return true;
}

static bool is_pending(const struct variant *variant)
{
    return variant->name && !variant->is_built && !variant->has_failed;
}

bool builds_are_pending(const struct builds *builds)
{
    return !builds->has_stopped && !settings_of(builds)->prebuilt &&
           (is_pending(&builds->searched) || is_pending(&builds->sanitized) ||
            is_pending(&builds->uninitialised) || (needs_measured(builds) && is_pending(&builds->measured)));
}

void builds_stop(struct builds *builds)
{
    struct variant *const all[] = BUILDS_BESIDE(builds);
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]->supervisor) {
            status_note(
                "the %s build is not ready; the next run goes on with the files that are not compiled yet\n  "
                "if one file takes longer than the whole campaign, give a longer --time, or compile with -O0",
                all[i]->name);
            supervisor_ask_to_stop(all[i]->supervisor);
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
const struct subject *builds_find_for_triage(void *context, enum build_kind build)
{
    struct builds *builds = context;
    struct variant *const variants[BUILD_MEASURING] = {
        &builds->sanitized, &builds->uninitialised, &builds->plain.fuzzed, &builds->searched,
        builds->labelled.fuzzed.is_built ? &builds->labelled.fuzzed : &builds->measured};
    struct variant *variant = variants[build];
    struct error error;
    if (build == BUILD_PLAIN && is_pending(variant) && !make(builds, variant, NULL, &error))
        give_up(builds, variant, &error);
    if (!variant->is_built || variant->runs_only_in_fuzzer)
        return NULL;
    struct subject *subject = &builds->subjects[build];
    if (!subject->name || !string_equals(subject->name, variant->name))
        *subject = variant_as_subject(&builds->context, variant);
    return subject;
}
