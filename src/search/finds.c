#include "search/finds.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "campaign/status.h"
#include "report/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* Each takes the whole time limit to confirm, and again in any replay. */
enum { MOST_HANGS = 20 };

bool finds_start(struct arena *arena, struct finds *finds, struct error *error)
{
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++) {
        string_list paths = {0};
        if (!folder_list(arena, finds->campaign->findings[finding], &paths, error))
            return false;
        finds->counts[finding] = paths.count;
        if (finding == FINDING_CRASH)
            finds->earlier_crashes = paths;
    }
    return folder_create(finds->folder, error);
}

/* Sets `kept` to the copy's path, or to NULL if the campaign had it. */
static bool keep(struct arena *arena, struct finds *finds, enum finding finding, const char *path,
                 bool may_be_gone, const char **copy, struct error *error)
{
    struct kept kept;
    bool is_kept = campaign_folder_keep(arena, finds->campaign, finding, path, may_be_gone, &kept, error);
    finds->counts[finding] += is_kept && kept.path;
    *copy = kept.path;
    return is_kept;
}

bool finds_add_seed(struct finds *finds, const char *path, bool may_be_gone, struct error *error)
{
    struct arena *arena = arena_new();
    const char *copy = NULL;
    bool is_added = keep(arena, finds, FINDING_INPUT, path, may_be_gone, &copy, error) &&
                    (!copy || inbox_add_file(finds->inbox, copy, 0, error));
    arena_free(arena);
    return is_added;
}

/* The name of a find starts with the number of its job. */
static bool take_input(struct arena *arena, struct finds *finds, const char *path, bool exits,
                       struct error *error)
{
    const char *copy = NULL;
    return keep(arena, finds, FINDING_INPUT, path, true, &copy, error) &&
           (!copy ||
            (inbox_add_file(finds->inbox, copy, (unsigned)strtoul(path_name(path), NULL, 10), error) &&
             (!finds->sync || sync_give(finds->sync, copy, exits, error))));
}

static void announce(struct arena *arena, const struct bug *bug)
{
    status_clear();
    print_plain(string_format(arena, "found: %s%s%s%s", bug->kind, bug->frames.count > 0 ? " in " : "",
                              bug->frames.count > 0 ? bug->frames.items[0] : "",
                              bug->class == BUG_UNCONFIRMED ? ", unconfirmed" : ""),
                stderr);
    fputc('\n', stderr);
}

/* The engine sends an earlier crash again when it has loaded that. */
static bool take_crash(struct arena *arena, struct finds *finds, const char *path, bool is_earlier,
                       struct error *error)
{
    struct text input = {.arena = arena};
    if (!file_read(path, &input, error))
        return false;
    const char *name = string_format(arena, "%016" PRIx64, hash_bytes(text_string(&input), input.length)),
               *copy = NULL;
    const struct bug *bug = NULL;
    if (map_has(&finds->counted_crashes, name))
        return true;
    bool hangs = false;
    if (!confirm_crash(finds->confirmer, path, &bug, &hangs, error))
        return false;
    /* It has kept the engine's timer away, and its process was killed from here. */
    if (hangs && !is_earlier)
        return keep(arena, finds, FINDING_HANG, path, true, &copy, error);
    finds->vanished += !bug && !is_earlier;
    finds->confirmer->bugs.unreproduced += !bug && is_earlier;
    if (bug || is_earlier)
        map_add(&finds->counted_crashes, name);
    if (bug && bug->input_count == 1 && !is_earlier)
        announce(arena, bug);
    return !bug || is_earlier || keep(arena, finds, FINDING_CRASH, path, true, &copy, error);
}

static bool take_hang(struct arena *arena, struct finds *finds, const char *path, struct error *error)
{
    bool hangs = false;
    const char *copy = NULL;
    return finds->counts[FINDING_HANG] >= MOST_HANGS ||
           (confirm_hang(finds->confirmer, path, &hangs, error) &&
            (!hangs || keep(arena, finds, FINDING_HANG, path, true, &copy, error)));
}

static bool take(struct arena *arena, struct finds *finds, const char *path, enum search_find kind,
                 struct error *error)
{
    bool is_taken = kind == FIND_CRASHES ? take_crash(arena, finds, path, false, error)
                    : kind == FIND_HANGS ? take_hang(arena, finds, path, error)
                                         : take_input(arena, finds, path, kind == FIND_EXITS, error);
    if (is_taken)
        unlink(path);
    return is_taken;
}

bool finds_collect(struct finds *finds, int64_t end_ms, struct error *error)
{
    static const char *const extensions[FIND_COUNT] = SEARCH_FIND_EXTENSIONS;
    struct arena *arena = arena_new();
    string_list paths = {0}, *earlier = &finds->earlier_crashes;
    bool is_well = true;
    while (is_well && earlier->count > 0 && clock_ms() < end_ms) {
        is_well = take_crash(arena, finds, earlier->items[earlier->count - 1], true, error);
        earlier->count -= is_well;
    }
    is_well = is_well && folder_list(arena, finds->folder, &paths, error);
    for (enum search_find kind = 0; kind < FIND_COUNT; kind++)
        for (size_t i = 0; i < paths.count && is_well && (kind < FIND_CRASHES || clock_ms() < end_ms); i++)
            if (string_equals(path_extension(paths.items[i]), extensions[kind]))
                is_well = take(arena, finds, paths.items[i], kind, error);
    arena_free(arena);
    return is_well;
}
