#include "fuzz/output/seeds.h"

#include "base/file.h"
#include "base/path.h"
#include "fuzz/output/status.h"

#include <string.h>
#include <unistd.h>

/* What a fuzzer has sorted stays sorted. Its crashes may need a sanitizer, or be fixed and make good seeds,
 * and to know its hangs again would take a timeout for each. */
bool seeds_import(struct arena *arena, const struct campaign_folder *folder, string_list paths,
                  string_list *fresh, struct error *error)
{
    LIST_EACH (path, paths) {
        const char *parent = path_name(path_folder(arena, *path));
        bool is_hang = string_equals(parent, "hangs");
        struct kept kept;
        if (!campaign_folder_keep(arena, folder, is_hang ? FINDING_HANG : FINDING_INPUT, *path, false, &kept,
                                  error))
            return false;
        if (kept.path && !is_hang)
            strings_add(arena, fresh, kept.path);
        if (string_equals(parent, "crashes") &&
            !campaign_folder_keep(arena, folder, FINDING_CRASH, *path, false, &kept, error))
            return false;
    }
    return true;
}

bool seeds_set_aside(struct arena *arena, const struct campaign_folder *folder, const char *path,
                     enum finding finding, struct error *error)
{
    bool is_kept = campaign_folder_keep(arena, folder, finding, path, true, &(struct kept){0}, error);
    if (is_kept)
        unlink(path);
    return is_kept;
}

void seeds_warn_of_size(const struct fuzzer *fuzzer, string_list paths)
{
    size_t count = 0;
    const char *example = NULL;
    LIST_EACH (path, paths) {
        if (file_size(*path) > fuzzer->most_seed_bytes) {
            count++;
            example = path_name(*path);
        }
    }
    if (example)
        status_note("warning: seeds of which %s may read only the first %zu MiB: %zu, such as %s\n"
                    "  they are checked and measured whole; smaller seeds fuzz better",
                    fuzzer->title, fuzzer->most_seed_bytes >> 20, count, example);
}

void seeds_warn(const size_t counts[FINDING_COUNT])
{
    if (counts[FINDING_CRASH] > 0)
        status_note("warning: seeds that crash, now in crashes/: %zu", counts[FINDING_CRASH]);
    if (counts[FINDING_HANG] > 0)
        status_note("warning: seeds that outlast --timeout, now in hangs/: %zu", counts[FINDING_HANG]);
}

enum { WELL_MS = 200, QUICK_MS = 100, LEAST_TIMEOUT_MS = 2000, SLOWDOWN = 5, SCREENING_SHARE = 4 };

struct screening {
    const struct campaign_folder *folder;
    const struct subject *subject;
    int64_t timeout_ms, quick_ms;
    int64_t well_ms, hanging_ms, most_hanging_ms;
    size_t counts[FINDING_COUNT], hurried;
};

static bool screen(struct arena *arena, struct screening *screening, const char *path, struct error *error)
{
    bool is_hurried =
        screening->hanging_ms > screening->most_hanging_ms && screening->quick_ms < screening->timeout_ms;
    struct attempt attempt = {.subject = screening->subject,
                              .symbols = &(struct symbols){screening->folder->scratch, {.arena = arena}},
                              .timeout_ms = is_hurried ? screening->quick_ms : screening->timeout_ms};
    struct text input = {.arena = arena};
    int64_t start_ms = clock_ms();
    if (!file_read(path, &input, error) || !attempt_run(arena, &attempt, &input, error))
        return false;
    int64_t run_ms = clock_ms() - start_ms;
    if (!attempt.culprit && !attempt.has_timed_out) {
        screening->well_ms += run_ms;
        screening->quick_ms =
            SLOWDOWN * run_ms > screening->quick_ms ? SLOWDOWN * run_ms : screening->quick_ms;
        return true;
    }
    enum finding finding = attempt.has_timed_out ? FINDING_HANG : FINDING_CRASH;
    screening->hanging_ms += attempt.has_timed_out ? run_ms : 0;
    *(attempt.has_timed_out && is_hurried ? &screening->hurried : &screening->counts[finding]) += 1;
    return seeds_set_aside(arena, screening->folder, path, finding, error);
}

static const char *list_of_suspects(struct arena *arena, const struct campaign_folder *folder)
{
    return path_join(arena, folder->work, "untried-seeds");
}

void seeds_take_suspects(struct arena *arena, const struct campaign_folder *folder, string_list *fresh)
{
    char *rest = arena_string(arena, file_read_or_empty(arena, list_of_suspects(arena, folder)));
    for (const char *name = strsep(&rest, "\n"); rest; name = strsep(&rest, "\n")) {
        const char *path = path_join(arena, folder->findings[FINDING_INPUT], name);
        if (*name && file_exists(path))
            strings_add(arena, fresh, path);
    }
    unlink(list_of_suspects(arena, folder));
}

static bool suspect(const struct campaign_folder *folder, string_list paths, struct map *suspects,
                    struct error *error)
{
    status_note("warning: so many seeds hang that there is no time to try %zu more. They stay in corpus/ for "
                "the next run",
                paths.count);
    struct text names = {.arena = suspects->arena};
    LIST_EACH (path, paths) {
        map_add(suspects, *path);
        text_add_format(&names, "%s\n", path_name(*path));
    }
    return file_append(list_of_suspects(suspects->arena, folder), text_string(&names), error);
}

bool seeds_screen(const struct campaign_folder *folder, const struct subject *subject, string_list paths,
                  int64_t timeout_ms, int64_t total_ms, struct map *suspects, struct error *error)
{
    /* No seed gets much of a short campaign, unless it is the only one. */
    int64_t most_ms =
        total_ms / SCREENING_SHARE > LEAST_TIMEOUT_MS ? total_ms / SCREENING_SHARE : LEAST_TIMEOUT_MS;
    timeout_ms = paths.count > 1 && most_ms < timeout_ms ? most_ms : timeout_ms;
    struct screening screening = {.folder = folder,
                                  .subject = subject,
                                  .timeout_ms = timeout_ms,
                                  .quick_ms = QUICK_MS,
                                  .most_hanging_ms = total_ms / SEEDS_HANGING_SHARE};
    int64_t end_ms = clock_ms() + timeout_ms + WELL_MS + total_ms / SCREENING_SHARE;
    bool is_done = true;
    size_t done = 0;
    for (; done < paths.count && is_done && clock_ms() < end_ms &&
           screening.well_ms < WELL_MS + screening.hanging_ms;
         done++) {
        struct arena *arena = arena_new();
        is_done = screen(arena, &screening, paths.items[done], error);
        arena_free(arena);
    }
    seeds_warn(screening.counts);
    if (screening.hurried > 0)
        status_note("warning: seeds that seem to hang too, now in hangs/: %zu. They had %lld ms each; a "
                    "longer --time "
                    "gives more of them the whole --timeout",
                    screening.hurried, (long long)screening.quick_ms);
    if (is_done && screening.hurried > 0 && done < paths.count && clock_ms() >= end_ms)
        return suspect(folder, (string_list){paths.items + done, paths.count - done, 0}, suspects, error);
    return is_done;
}

/* One that the fuzzer has failed on in this run would stop it again, though it may pass when run alone. */
bool seeds_offer(struct arena *arena, const struct campaign_folder *folder, const char *path,
                 const struct map *inherited, struct error *error)
{
    for (enum finding finding = FINDING_CRASH; finding < FINDING_COUNT; finding++) {
        const char *twin = path_join(arena, folder->findings[finding], path_name(path));
        if (file_exists(twin) && !map_has(inherited, twin))
            return true;
    }
    return file_size(path) == 0 || file_copy(path, path_join(arena, folder->seeds, path_name(path)), error);
}

bool seeds_exist(struct arena *arena, const struct campaign_folder *folder)
{
    string_list seeds = {0};
    return folder_list(arena, folder->seeds, &seeds, &(struct error){0}) && seeds.count > 0;
}

const char *seeds_add_own(struct arena *arena, const struct campaign_folder *folder, struct error *error)
{
    static const char seed[] = SEEDS_OWN;
    const char *path = path_join(arena, folder->scratch, "seed");
    status_note(
        "there is no seed to start from, so the fuzzer gets one line of text; real inputs in -i do better");
    struct kept kept;
    return file_write(path, seed, sizeof seed - 1, error) &&
                   campaign_folder_keep(arena, folder, FINDING_INPUT, path, false, &kept, error)
               ? path_join(arena, folder->findings[FINDING_INPUT], kept.name)
               : NULL;
}
