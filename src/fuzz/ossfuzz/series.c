#include "fuzz/ossfuzz/series.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "coverage/inputs/corpus.h"
#include "fuzz/builds/builds.h"
#include "fuzz/campaign/run.h"
#include "fuzz/ossfuzz/harness_files.h"
#include "fuzz/output/status.h"
#include "fuzz/output/work_folder.h"

#include <stdlib.h>

/* Returns the folder of the shared builds, or NULL. */
static const char *open_output(struct arena *arena, const char *path, struct error *error)
{
    static const char marker_text[] = "format 1\n";
    const char *marker = path_join(arena, path, SERIES_MARKER);
    string_list entries = {0};
    if (!folder_create(path, error) || !folder_list(arena, path, &entries, error))
        return NULL;
    if (entries.count > 0 && !file_exists(marker)) {
        error_set(error, EXIT_FAILED,
                  "%s exists, and was not made with --oss-fuzz\ngive -o a new or empty folder", path);
        return NULL;
    }
    return file_write(marker, marker_text, sizeof marker_text - 1, error)
               ? work_folder_make(arena, path_absolute(arena, path), error)
               : NULL;
}

static bool find_harnesses(struct arena *arena, const struct campaign *campaign,
                           struct campaign_folder *folder, string_list *harnesses, struct error *error)
{
    struct builds builds = {
        .context = {.arena = arena, .settings = campaign_build_settings(campaign), .folder = folder}};
    bool is_built = campaign_folder_recover(arena, folder, error) && builds_make_first_plain(&builds, error);
    *harnesses = is_built ? variant_harnesses(&builds.context, &builds.plain.fuzzed) : (string_list){0};
    return is_built;
}

static bool choose(struct arena *arena, string_list names, string_list *harnesses, struct error *error)
{
    string_list known = {0}, chosen = {0};
    LIST_EACH (harness, *harnesses) {
        strings_add(arena, &known, path_name(*harness));
        if (names.count == 0 || strings_contain(names, path_name(*harness)))
            strings_add(arena, &chosen, *harness);
    }
    LIST_EACH (name, names)
        if (!strings_contain(known, *name))
            return FAIL_USAGE(error, "the project has no harness %s\ngive --run some of: %s", *name,
                              words_join(arena, known, " "));
    *harnesses = chosen;
    return true;
}

static bool run_one(const struct campaign *all, const char *harness, int64_t time_ms, struct error *error)
{
    struct arena *arena = arena_new();
    string_list saved = environment_save(arena);
    const char *name = path_name(harness);
    struct campaign campaign = *all;
    campaign.time_ms = time_ms;
    campaign.folder = path_join(arena, all->folder, string_equals(name, "work") ? "work-harness" : name);
    campaign.target.program = path_join(arena, all->target.program_folder, name);
    bool is_done =
        harness_files_apply(arena, harness, &campaign, error) && campaign_run(arena, &campaign, error);
    environment_restore(saved);
    arena_free(arena);
    return is_done;
}

/* One that fails does not keep the others from their turns. The last error is reported, and a bug only if
 * nothing has failed. */
static bool run_all(const struct campaign *campaign, string_list harnesses, int64_t end_ms,
                    struct error *error)
{
    enum { LEAST_MS = 1000 };
    bool is_well = true;
    for (size_t i = 0; i < harnesses.count && !interrupt_has_come(); i++) {
        int64_t time_ms = (end_ms - clock_ms()) / (int64_t)(harnesses.count - i);
        status_note("harness %zu of %zu: %s", i + 1, harnesses.count, path_name(harnesses.items[i]));
        struct error own;
        if (run_one(campaign, harnesses.items[i], time_ms > LEAST_MS ? time_ms : LEAST_MS, &own))
            continue;
        if (i + 1 < harnesses.count && !interrupt_has_come())
            status_warn(&own, "the other harnesses are fuzzed all the same");
        if (is_well || own.status != EXIT_BELOW_THRESHOLD)
            *error = own;
        is_well = false;
    }
    return is_well;
}

bool series_run(struct arena *arena, const struct campaign *campaign, string_list names, struct error *error)
{
    int64_t end_ms = clock_ms() + campaign->time_ms;
    struct campaign shared = *campaign;
    shared.shared_builds = open_output(arena, campaign->folder, error);
    if (!shared.shared_builds)
        return false;
    /* This one has only the first build, and keeps other runs out. */
    struct campaign_folder folder;
    string_list harnesses = {0};
    bool is_done = campaign_folder_open(arena, path_join(arena, shared.shared_builds, "first"),
                                        shared.shared_builds, &folder, error) &&
                   find_harnesses(arena, &shared, &folder, &harnesses, error) &&
                   choose(arena, names, &harnesses, error) && run_all(&shared, harnesses, end_ms, error);
    campaign_folder_close(&folder);
    return is_done;
}
