#include "fuzz/campaign/intake.h"

#include "base/file.h"
#include "base/path.h"
#include "coverage/report/groups.h"
#include "coverage/store/store.h"
#include "fuzz/bugs/bug_label.h"
#include "fuzz/output/seeds.h"
#include "fuzz/output/status.h"
#include "fuzz/search/held.h"

#include <string.h>

static const struct campaign_folder *folder_of(const struct intake *intake)
{
    return intake->builds->context.folder;
}

static const struct build_settings *settings_of(const struct intake *intake)
{
    return &intake->builds->context.settings;
}

/* Where the same input would lie as another kind of finding. */
static const char *twin_of(const struct intake *intake, struct arena *scratch, const char *path,
                           enum finding finding)
{
    return path_join(scratch, folder_of(intake)->findings[finding], path_name(path));
}

static void announce(const struct bug *bug)
{
    static const char *const words[BUG_CLASS_COUNT] = {"new crash", "new silent fault",
                                                       "new crash that needs labels",
                                                       "new unconfirmed access", "new arithmetic fault"};
    status_note_bug(bug->is_fixed ? "fixed" : words[bug->class], bug);
}

void intake_open(struct intake *intake, struct builds *builds, int64_t timeout_ms, bool only_fuzzes)
{
    struct arena *arena = builds->context.arena;
    const struct build_settings *settings = &builds->context.settings;
    const char *sanitizers = settings->sanitizers ? settings->sanitizers : "";
    *intake = (struct intake){
        .builds = builds,
        .timeout_ms = timeout_ms,
        .only_fuzzes = only_fuzzes,
        .checks.triage = {.arena = arena,
                          .settings = target_settings(arena, settings->target),
                          .timeout_ms = timeout_ms * SANITIZER_SLOWDOWN + 2000,
                          .asks_for_ubsan = strstr(sanitizers, "undefined") || strstr(sanitizers, "integer"),
                          .find_build = builds_find_for_triage,
                          .announce = announce,
                          .context = builds},
        .measured.arena = arena};
    checks_open(&intake->checks, builds->context.folder);
}

bool intake_check(struct intake *intake, int64_t end_ms, bool is_last, struct error *error)
{
    if (intake->only_fuzzes || builds_are_pending(intake->builds))
        return true;
    int64_t start_ms = clock_ms() - intake->builds->spent_ms;
    intake->checks.triage.deadline_ms = intake->deadline_ms;
    bool is_done = checks_run(&intake->checks, end_ms, is_last, error);
    intake->spent_ms += clock_ms() - intake->builds->spent_ms - start_ms;
    return is_done;
}

/* A search build stops at faults that the fuzzer's build survives, so what it says of a crash does not count.
 */
static bool sort_out(struct intake *intake, struct arena *scratch, struct coverage *coverage,
                     struct error *error)
{
    const struct campaign_folder *folder = folder_of(intake);
    bool picks_seeds = !settings_of(intake)->searches || intake->only_fuzzes;
    size_t counts[FINDING_COUNT] = {0};
    LIST_EACH (input, coverage->inputs) {
        if (!map_add(&intake->measured, input->path))
            continue;
        if (!path_below(folder->findings[FINDING_INPUT], input->path)) {
            map_add(&intake->checks.measured, input->path);
        } else if (input->outcome == INPUT_TIMED_OUT || (input->outcome == INPUT_CRASHED && picks_seeds)) {
            enum finding finding = input->outcome == INPUT_CRASHED ? FINDING_CRASH : FINDING_HANG;
            if (!seeds_set_aside(scratch, folder, input->path, finding, error))
                return false;
            counts[finding]++;
            input->path = twin_of(intake, scratch, input->path, finding);
            map_add(&intake->measured, input->path);
            map_add(&intake->checks.measured, input->path);
        } else if (picks_seeds &&
                   !seeds_offer(scratch, folder, input->path, &intake->checks.inherited, error)) {
            return false;
        }
    }
    if (!intake->has_coverage && picks_seeds)
        seeds_warn(counts);
    return true;
}

static bool is_uniform(const struct coverage *coverage)
{
    int64_t all = (int64_t)coverage->inputs.count;
    LIST_EACH (label, coverage->labels)
        if (label->covering_inputs % all != 0 || label->site->reaching_inputs % all != 0)
            return false;
    return true;
}

/* Hangs are left out, since each would take the whole timeout. A crash waits while triage may yet drop it. */
static string_list list_new(struct intake *intake, struct arena *scratch)
{
    const struct campaign_folder *folder = folder_of(intake);
    for (enum finding finding = 0; finding < FINDING_HANG; finding++) {
        string_list all = folder->inventory->paths[finding];
        for (size_t *at = &intake->listed[finding]; *at < all.count; ++*at)
            strings_add(intake->measured.arena, &intake->unmeasured, all.items[*at]);
    }
    string_list due = {0}, *waiting = &intake->unmeasured;
    size_t count = 0;
    LIST_EACH (path, *waiting) {
        if (map_has(&intake->checks.suspects, *path))
            continue;
        bool is_crash = path_below(folder->findings[FINDING_CRASH], *path) != NULL;
        if (map_has(&intake->measured, *path) || !file_exists(*path) ||
            (is_crash && file_exists(twin_of(intake, scratch, *path, FINDING_INPUT))))
            continue;
        waiting->items[count++] = *path;
        if (!is_crash || intake->only_fuzzes || map_has(&intake->checks.inherited, *path) ||
            checks_has_done(&intake->checks, *path) || !intake->has_coverage)
            strings_add(scratch, &due, *path);
    }
    waiting->count = count;
    return due;
}

/* That of an earlier run serves if the folder still has all of its inputs. */
static void read_coverage(const struct intake *intake, struct arena *scratch, struct coverage *coverage)
{
    bool serves = file_size(folder_of(intake)->coverage) > 0 &&
                  store_read(scratch, folder_of(intake)->coverage, coverage, &(struct error){0});
    for (size_t i = 0; i < coverage->inputs.count && serves && !intake->has_coverage; i++) {
        struct input_row *input = &coverage->inputs.items[i];
        enum finding finding = 0;
        while (finding < FINDING_COUNT && !file_exists(twin_of(intake, scratch, input->path, finding)))
            finding++;
        serves = finding < FINDING_COUNT;
        input->path = serves ? twin_of(intake, scratch, input->path, finding) : NULL;
    }
    if (!serves)
        *coverage = (struct coverage){0};
}

/* A short campaign cannot give a hang all the time that a measuring build may need. */
static int64_t replay_timeout_ms(const struct intake *intake)
{
    enum { SHORT_SLOWDOWN = 2, SHORT_TIMEOUTS = 40 };
    bool is_short =
        !intake->only_fuzzes && settings_of(intake)->time_ms < SHORT_TIMEOUTS * intake->timeout_ms;
    return intake->timeout_ms * (is_short ? SHORT_SLOWDOWN : REPLAY_SLOWDOWN);
}

static struct replay replay_on(const struct intake *intake, const struct variant *variant)
{
    const struct build_settings *settings = settings_of(intake);
    return (struct replay){.command = variant_command(&intake->builds->context, variant),
                           .conditions = variant->program.conditions,
                           .timeout_ms = replay_timeout_ms(intake),
                           .most_hanging_ms =
                               intake->only_fuzzes ? 0 : settings->time_ms / SEEDS_HANGING_SHARE,
                           .jobs = settings->jobs,
                           .deadline_ms = intake->deadline_ms};
}

static bool measure(struct intake *intake, struct arena *scratch, struct replay replay, struct error *error)
{
    replay.inputs = list_new(intake, scratch);
    if (replay.inputs.count == 0)
        return true;
    struct coverage coverage = {0};
    read_coverage(intake, scratch, &coverage);
    bool was_read = coverage.program != NULL;
    if (!replay_run(scratch, &replay, &coverage, error))
        return false;
    if (intake->has_coverage && (replay.is_other_build || !was_read)) {
        intake->measured = (struct map){.arena = intake->measured.arena};
        intake->listed[FINDING_INPUT] = intake->listed[FINDING_CRASH] = intake->unmeasured.count = 0;
    }
    if (coverage.inputs.count == 0)
        return true;
    coverage.program = target_name(settings_of(intake)->target);
    if (!sort_out(intake, scratch, &coverage, error) ||
        !store_write(folder_of(intake)->coverage, &coverage, error))
        return false;
    struct group total = groups_total(&coverage);
    intake->covered = total.by_status[STATUS_COVERED];
    intake->feasible = group_feasible(&total);
    intake->is_uniform = is_uniform(&coverage);
    intake->has_coverage = true;
    return true;
}

bool intake_measure(struct intake *intake, struct error *error)
{
    const struct variant *variant = builds_measuring(intake->builds);
    if (!variant || (intake->deadline_ms && clock_ms() >= intake->deadline_ms))
        return true;
    struct arena *scratch = arena_new();
    int64_t start_ms = clock_ms();
    bool is_done = measure(intake, scratch, replay_on(intake, variant), error);
    intake->has_measured = true;
    intake->spent_ms += clock_ms() - start_ms;
    arena_free(scratch);
    return is_done;
}

static bool screen(struct intake *intake, const struct variant *variant, string_list fresh,
                   struct error *error)
{
    const struct build_settings *settings = settings_of(intake);
    int64_t start_ms = clock_ms();
    bool is_done =
        intake->only_fuzzes || variant->runs_only_in_fuzzer ||
        seeds_screen(folder_of(intake), &(struct subject){.program = variant->program, .root = "/"}, fresh,
                     build_is_fuzzed(variant->kind) ? intake->timeout_ms : replay_timeout_ms(intake),
                     settings->time_ms, &intake->checks.suspects, error);
    intake->spent_ms += clock_ms() - start_ms;
    return is_done;
}

static bool refuse_seeds(const struct variant *variant, struct error *error)
{
    return FAIL(error,
                "the program crashes or times out on every seed, and on a line of text\n"
                "try %s yourself; give -i an input that it handles, or raise --timeout",
                variant->program.path);
}

/* The fuzzer's own seed is tried alone, since the others may have used up the time. */
static bool fall_back(struct intake *intake, const struct variant *variant, struct error *error)
{
    struct arena *arena = intake->measured.arena;
    const struct campaign_folder *folder = folder_of(intake);
    if (seeds_exist(arena, folder))
        return true;
    const char *own = seeds_add_own(arena, folder, error);
    return own &&
           (intake->only_fuzzes ? intake_measure(intake, error)
                                : screen(intake, variant, (string_list){&own, 1, 0}, error) &&
                                      seeds_offer(arena, folder, own, &intake->checks.inherited, error)) &&
           (seeds_exist(arena, folder) || refuse_seeds(variant, error));
}

bool intake_measure_seeds(struct intake *intake, string_list fresh, int64_t end_ms, struct error *error)
{
    const struct variant *measured = &intake->builds->measured;
    intake->deadline_ms = end_ms;
    bool is_done = screen(intake, measured, fresh, error) && intake_measure(intake, error);
    intake->deadline_ms = 0;
    if (!is_done || !fall_back(intake, measured, error))
        return false;
    /* Unless the time has run out, the campaign's own seed is all that is left. */
    return (end_ms != 0 && clock_ms() >= end_ms) || intake_measure(intake, error);
}

bool intake_offer_seeds(struct intake *intake, string_list fresh, struct error *error)
{
    const struct variant *plain = &intake->builds->plain.fuzzed;
    const struct campaign_folder *folder = folder_of(intake);
    struct arena *scratch = arena_new();
    bool is_done = screen(intake, plain, fresh, error);
    string_list corpus = folder->inventory->paths[FINDING_INPUT];
    for (; is_done && intake->offered < corpus.count; intake->offered++)
        is_done =
            map_has(&intake->checks.suspects, corpus.items[intake->offered]) ||
            seeds_offer(scratch, folder, corpus.items[intake->offered], &intake->checks.inherited, error);
    arena_free(scratch);
    return is_done && fall_back(intake, plain, error);
}

void intake_finish(struct intake *intake)
{
    struct triage *triage = &intake->checks.triage;
    const struct variant *variant = builds_measuring(intake->builds);
    struct error error;
    if (variant && !interrupt_is_pending() &&
        !bug_labels_find(triage->arena, &triage->bugs, replay_on(intake, variant), &error) &&
        !interrupt_is_pending())
        status_warn(&error, "some bugs are listed without their labels");
    triage_finish(triage);
}

void intake_add_held(const struct intake *intake, struct arena *arena, int64_t searched_ms,
                     struct coverage *coverage)
{
    const struct variant *variant = builds_measuring(intake->builds);
    struct error error;
    if (variant && !interrupt_is_pending() &&
        !(held_merge(arena, folder_of(intake), replay_on(intake, variant), searched_ms, coverage, &error) &&
          store_write(folder_of(intake)->coverage, coverage, &error)) &&
        !interrupt_is_pending())
        status_warn(&error, "the near misses are only those of the corpus");
}
