#include "fuzz/search/finds.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "search/control.h"

#include <stdlib.h>
#include <unistd.h>

/* Each takes the whole time limit to confirm, and again in any replay. */
enum { MOST_HANGS = 20 };

/* A run that is reported sees every visit of every site, and takes longer. */
enum { REPORTING_SLOWDOWN = 10 };

struct collecting {
    struct arena *arena;
    struct finds *finds;
    int64_t deadline_ms;
    struct error *error;
};

static bool keep(const struct collecting *collecting, enum finding finding, const char *path,
                 struct kept *kept)
{
    return campaign_folder_keep(collecting->arena, collecting->finds->campaign, finding, path, true, kept,
                                collecting->error);
}

/* The name of a find starts with the number of its job. */
static bool take_input(const struct collecting *collecting, const char *path, bool exits)
{
    const struct finds *finds = collecting->finds;
    struct kept kept;
    return keep(collecting, FINDING_INPUT, path, &kept) &&
           (!kept.path ||
            finds->pass_on(finds->context, kept.path, (unsigned)strtoul(path_name(path), NULL, 10), exits,
                           collecting->error));
}

/* The engine sends a crash again when it has loaded that. One that does not end has kept the engine's timer
 * away, and its process was killed from here. */
static bool take_failure(const struct collecting *collecting, const char *path, bool is_crash, bool *is_taken)
{
    struct finds *finds = collecting->finds;
    struct arena *arena = collecting->arena;
    const struct campaign_folder *campaign = finds->campaign;
    struct text input = {.arena = arena};
    if (!file_read(path, &input, collecting->error))
        return false;
    if (is_crash ? file_exists(path_join(arena, campaign->findings[FINDING_CRASH],
                                         campaign_folder_name(arena, campaign, &input)))
                 : campaign->inventory->paths[FINDING_HANG].count >= MOST_HANGS)
        return true;
    int64_t limit_ms = finds->timeout_ms * (is_crash ? REPORTING_SLOWDOWN : 1),
            left_ms = collecting->deadline_ms - clock_ms();
    struct attempt attempt = {.subject = finds->subject,
                              .symbols = &(struct symbols){campaign->scratch, {.arena = arena}},
                              .timeout_ms = left_ms < limit_ms ? left_ms : limit_ms,
                              .is_only_timed = !is_crash};
    if (!attempt_run(arena, &attempt, &input, collecting->error))
        return false;
    *is_taken = !attempt.has_timed_out || attempt.timeout_ms == limit_ms;
    if (!attempt.culprit && !attempt.has_timed_out)
        finds->vanished += is_crash;
    else if (*is_taken)
        return keep(collecting, attempt.has_timed_out ? FINDING_HANG : FINDING_CRASH, path,
                    &(struct kept){0});
    return true;
}

static bool take(const struct collecting *collecting, const char *path, enum search_find kind)
{
    bool is_taken = true, is_well = kind < FIND_CRASHES
                                        ? take_input(collecting, path, kind == FIND_EXITS)
                                        : take_failure(collecting, path, kind == FIND_CRASHES, &is_taken);
    if (is_well && is_taken)
        unlink(path);
    return is_well;
}

bool finds_collect(struct finds *finds, int64_t end_ms, int64_t deadline_ms, struct error *error)
{
    static const char *const extensions[FIND_COUNT] = SEARCH_FIND_EXTENSIONS;
    struct collecting collecting = {arena_new(), finds, deadline_ms, error};
    string_list paths = {0};
    bool is_well = folder_list(collecting.arena, finds->campaign->found, &paths, error);
    for (enum search_find kind = 0; kind < FIND_COUNT; kind++)
        for (size_t i = 0; i < paths.count && is_well && (kind < FIND_CRASHES || clock_ms() < end_ms); i++)
            if (string_equals(path_extension(paths.items[i]), extensions[kind]))
                is_well = take(&collecting, paths.items[i], kind);
    arena_free(collecting.arena);
    return is_well;
}
