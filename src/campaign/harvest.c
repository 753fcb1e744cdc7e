#include "campaign/harvest.h"

#include "base/file.h"
#include "base/path.h"
#include "campaign/seeds.h"
#include "campaign/status.h"
#include "coverage/store.h"
#include "crashes/bug_label.h"
#include "report/groups.h"
#include "search/held.h"

#include <string.h>

static const struct campaign_folder *folder_of(const struct harvest *harvest)
{
    return harvest->builds->workshop.folder;
}

static const struct campaign *campaign_of(const struct harvest *harvest)
{
    return harvest->builds->workshop.campaign;
}

/* Where the same input would lie as another kind of finding. */
static const char *twin_of(const struct harvest *harvest, struct arena *scratch, const char *path,
                           enum finding finding)
{
    return path_join(scratch, folder_of(harvest)->findings[finding], path_name(path));
}

static void announce(const struct bug *bug)
{
    static const char *const words[BUG_CLASS_COUNT] = {"new crash", "new silent fault",
                                                       "new crash that needs labels",
                                                       "new unconfirmed access", "new arithmetic fault"};
    status_note_bug(bug->is_fixed ? "fixed" : words[bug->class], bug);
}

void harvest_open(struct harvest *harvest, struct builds *builds)
{
    struct arena *arena = builds->workshop.arena;
    const struct campaign *campaign = builds->workshop.campaign;
    const char *sanitizers = campaign->sanitizers ? campaign->sanitizers : "";
    *harvest = (struct harvest){
        .builds = builds,
        .checks.triage = {.arena = arena,
                          .settings = target_settings(arena, &campaign->target),
                          .timeout_ms = campaign->timeout_ms * SANITIZER_SLOWDOWN + 2000,
                          .asks_for_ubsan = strstr(sanitizers, "undefined") || strstr(sanitizers, "integer"),
                          .find_build = builds_find_for_triage,
                          .announce = announce,
                          .context = builds},
        .measured.arena = arena};
    checks_open(&harvest->checks, builds->workshop.folder);
}

bool harvest_check(struct harvest *harvest, int64_t end_ms, bool is_last, struct error *error)
{
    if (campaign_of(harvest)->trial || builds_are_pending(harvest->builds))
        return true;
    int64_t start_ms = clock_ms() - harvest->builds->spent_ms;
    harvest->checks.triage.deadline_ms = harvest->deadline_ms;
    bool is_done = checks_run(&harvest->checks, end_ms, is_last, error);
    harvest->spent_ms += clock_ms() - harvest->builds->spent_ms - start_ms;
    return is_done;
}

/* A search build stops at faults that the fuzzer's build survives, so what it says of a crash does not count.
 */
static bool sort_out(struct harvest *harvest, struct arena *scratch, struct coverage *coverage,
                     struct error *error)
{
    const struct campaign_folder *folder = folder_of(harvest);
    bool picks_seeds = !campaign_of(harvest)->strategy->searches || campaign_of(harvest)->trial;
    size_t counts[FINDING_COUNT] = {0};
    LIST_EACH (input, coverage->inputs) {
        if (!map_add(&harvest->measured, input->path))
            continue;
        if (!path_below(folder->findings[FINDING_INPUT], input->path)) {
            map_add(&harvest->checks.measured, input->path);
        } else if (input->outcome == INPUT_TIMED_OUT || (input->outcome == INPUT_CRASHED && picks_seeds)) {
            enum finding finding = input->outcome == INPUT_CRASHED ? FINDING_CRASH : FINDING_HANG;
            if (!seeds_set_aside(scratch, folder, input->path, finding, error))
                return false;
            counts[finding]++;
            input->path = twin_of(harvest, scratch, input->path, finding);
            map_add(&harvest->measured, input->path);
            map_add(&harvest->checks.measured, input->path);
        } else if (picks_seeds &&
                   !seeds_offer(scratch, folder, input->path, &harvest->checks.inherited, error)) {
            return false;
        }
    }
    if (!harvest->has_coverage && picks_seeds)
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
static string_list list_new(struct harvest *harvest, struct arena *scratch)
{
    const struct campaign_folder *folder = folder_of(harvest);
    for (enum finding finding = 0; finding < FINDING_HANG; finding++) {
        string_list all = folder->inventory->paths[finding];
        for (size_t *at = &harvest->listed[finding]; *at < all.count; ++*at)
            strings_add(harvest->measured.arena, &harvest->unmeasured, all.items[*at]);
    }
    string_list due = {0}, *waiting = &harvest->unmeasured;
    size_t count = 0;
    LIST_EACH (path, *waiting) {
        if (map_has(&harvest->checks.suspects, *path))
            continue;
        bool is_crash = path_below(folder->findings[FINDING_CRASH], *path) != NULL;
        if (map_has(&harvest->measured, *path) || !file_exists(*path) ||
            (is_crash && file_exists(twin_of(harvest, scratch, *path, FINDING_INPUT))))
            continue;
        waiting->items[count++] = *path;
        if (!is_crash || campaign_of(harvest)->trial || map_has(&harvest->checks.inherited, *path) ||
            checks_has_done(&harvest->checks, *path) || !harvest->has_coverage)
            strings_add(scratch, &due, *path);
    }
    waiting->count = count;
    return due;
}

/* That of an earlier run serves if the folder still has all of its inputs. */
static void read_coverage(const struct harvest *harvest, struct arena *scratch, struct coverage *coverage)
{
    bool serves = file_size(folder_of(harvest)->coverage) > 0 &&
                  store_read(scratch, folder_of(harvest)->coverage, coverage, &(struct error){0});
    for (size_t i = 0; i < coverage->inputs.count && serves && !harvest->has_coverage; i++) {
        struct input_row *input = &coverage->inputs.items[i];
        enum finding finding = 0;
        while (finding < FINDING_COUNT && !file_exists(twin_of(harvest, scratch, input->path, finding)))
            finding++;
        serves = finding < FINDING_COUNT;
        input->path = serves ? twin_of(harvest, scratch, input->path, finding) : NULL;
    }
    if (!serves)
        *coverage = (struct coverage){0};
}

/* A short campaign cannot give a hang all the time that a measuring build may need. */
static int64_t replay_timeout_ms(const struct campaign *campaign)
{
    enum { SHORT_SLOWDOWN = 2, SHORT_TIMEOUTS = 40 };
    bool is_short = !campaign->trial && campaign->time_ms < SHORT_TIMEOUTS * campaign->timeout_ms;
    return campaign->timeout_ms * (is_short ? SHORT_SLOWDOWN : REPLAY_SLOWDOWN);
}

static struct replay replay_on(const struct harvest *harvest, const struct variant *variant)
{
    const struct campaign *campaign = campaign_of(harvest);
    return (struct replay){.command = variant_command(&harvest->builds->workshop, variant),
                           .setting = variant->program.setting,
                           .timeout_ms = replay_timeout_ms(campaign),
                           .most_hanging_ms = campaign->trial ? 0 : campaign->time_ms / SEEDS_HANGING_SHARE,
                           .jobs = campaign->jobs,
                           .deadline_ms = harvest->deadline_ms};
}

static bool measure(struct harvest *harvest, struct arena *scratch, struct replay replay, struct error *error)
{
    replay.inputs = list_new(harvest, scratch);
    if (replay.inputs.count == 0)
        return true;
    struct coverage coverage = {0};
    read_coverage(harvest, scratch, &coverage);
    bool was_read = coverage.program != NULL;
    if (!replay_run(scratch, &replay, &coverage, error))
        return false;
    if (harvest->has_coverage && (replay.is_other_build || !was_read)) {
        harvest->measured = (struct map){.arena = harvest->measured.arena};
        harvest->listed[FINDING_INPUT] = harvest->listed[FINDING_CRASH] = harvest->unmeasured.count = 0;
    }
    if (coverage.inputs.count == 0)
        return true;
    coverage.program = target_name(&campaign_of(harvest)->target);
    if (!sort_out(harvest, scratch, &coverage, error) ||
        !store_write(folder_of(harvest)->coverage, &coverage, error))
        return false;
    struct group total = groups_total(&coverage);
    harvest->covered = total.by_status[STATUS_COVERED];
    harvest->feasible = group_feasible(&total);
    harvest->is_uniform = is_uniform(&coverage);
    harvest->has_coverage = true;
    return true;
}

bool harvest_measure(struct harvest *harvest, struct error *error)
{
    const struct variant *variant = builds_measuring(harvest->builds);
    if (!variant || (harvest->deadline_ms && clock_ms() >= harvest->deadline_ms))
        return true;
    struct arena *scratch = arena_new();
    int64_t start_ms = clock_ms();
    bool is_done = measure(harvest, scratch, replay_on(harvest, variant), error);
    harvest->has_measured = true;
    harvest->spent_ms += clock_ms() - start_ms;
    arena_free(scratch);
    return is_done;
}

static bool screen(struct harvest *harvest, const struct variant *variant, string_list fresh,
                   struct error *error)
{
    const struct campaign *campaign = campaign_of(harvest);
    int64_t start_ms = clock_ms();
    bool is_done =
        campaign->trial || variant->runs_only_in_fuzzer ||
        seeds_screen(folder_of(harvest), &(struct subject){.program = variant->program, .root = "/"}, fresh,
                     variant->role == ROLE_FUZZED ? campaign->timeout_ms : replay_timeout_ms(campaign),
                     campaign->time_ms, &harvest->checks.suspects, error);
    harvest->spent_ms += clock_ms() - start_ms;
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
static bool fall_back(struct harvest *harvest, const struct variant *variant, struct error *error)
{
    struct arena *arena = harvest->measured.arena;
    const struct campaign_folder *folder = folder_of(harvest);
    if (seeds_exist(arena, folder))
        return true;
    const char *own = seeds_add_own(arena, folder, error);
    return own &&
           (campaign_of(harvest)->trial
                ? harvest_measure(harvest, error)
                : screen(harvest, variant, (string_list){&own, 1, 0}, error) &&
                      seeds_offer(arena, folder, own, &harvest->checks.inherited, error)) &&
           (seeds_exist(arena, folder) || refuse_seeds(variant, error));
}

bool harvest_measure_seeds(struct harvest *harvest, string_list fresh, int64_t end_ms, struct error *error)
{
    const struct variant *measured = &harvest->builds->measured;
    harvest->deadline_ms = end_ms;
    bool is_done = screen(harvest, measured, fresh, error) && harvest_measure(harvest, error);
    harvest->deadline_ms = 0;
    if (!is_done || !fall_back(harvest, measured, error))
        return false;
    /* Unless the time has run out, the campaign's own seed is all that is left. */
    return (end_ms != 0 && clock_ms() >= end_ms) || harvest_measure(harvest, error);
}

bool harvest_offer_seeds(struct harvest *harvest, string_list fresh, struct error *error)
{
    const struct variant *plain = &harvest->builds->plain.fuzzed;
    const struct campaign_folder *folder = folder_of(harvest);
    struct arena *scratch = arena_new();
    bool is_done = screen(harvest, plain, fresh, error);
    string_list corpus = folder->inventory->paths[FINDING_INPUT];
    for (; is_done && harvest->offered < corpus.count; harvest->offered++)
        is_done =
            map_has(&harvest->checks.suspects, corpus.items[harvest->offered]) ||
            seeds_offer(scratch, folder, corpus.items[harvest->offered], &harvest->checks.inherited, error);
    arena_free(scratch);
    return is_done && fall_back(harvest, plain, error);
}

void harvest_finish(struct harvest *harvest)
{
    struct triage *triage = &harvest->checks.triage;
    const struct variant *variant = builds_measuring(harvest->builds);
    struct error error;
    if (variant && !interrupt_is_pending() &&
        !bug_labels_find(triage->arena, &triage->bugs, replay_on(harvest, variant), &error) &&
        !interrupt_is_pending())
        status_warn(&error, "some bugs are listed without their labels");
    triage_finish(triage);
}

void harvest_add_held(const struct harvest *harvest, struct arena *arena, int64_t searched_ms,
                      struct coverage *coverage)
{
    const struct variant *variant = builds_measuring(harvest->builds);
    struct error error;
    if (variant && !interrupt_is_pending() &&
        !(held_merge(arena, folder_of(harvest), replay_on(harvest, variant), searched_ms, coverage, &error) &&
          store_write(folder_of(harvest)->coverage, coverage, &error)) &&
        !interrupt_is_pending())
        status_warn(&error, "the near misses are only those of the corpus");
}
