#include "fuzz/search/held.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "fuzz/search/inbox.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_MS = 1000, TIME_SHARE = 100, MOST_INPUTS = 2000 };

struct held {
    struct text bytes;
    uint64_t
        distance; /* its least among the labels that it is closer to than the corpus; 0 if there are none */
};

struct merge {
    struct arena *arena, *scratch;
    const struct campaign_folder *campaign;
    const char *folder;
    struct map labels; /* those that have a distance, by id */
    LIST(struct held) inputs;
};

static struct closest_row *closest_of(const struct merge *merge, const char *id)
{
    struct closest_row *const *row = (struct closest_row *const *)map_find(&merge->labels, id, strlen(id));
    return row ? *row : NULL;
}

static struct text read_or_empty(struct arena *arena, const char *path)
{
    struct text contents = {.arena = arena};
    file_read(path, &contents, &(struct error){0});
    return contents;
}

static void read_job(struct merge *merge, const char *goals_path, const char *inputs_path)
{
    struct text saved = read_or_empty(merge->scratch, inputs_path),
                goals = read_or_empty(merge->scratch, goals_path);
    size_t first = merge->inputs.count;
    struct text bytes;
    for (size_t at = 0; inbox_next_saved(&saved, &at, &bytes);)
        LIST_PUSH(merge->scratch, merge->inputs,
                  (struct held){{merge->scratch, arena_copy(merge->scratch, bytes.bytes, bytes.length),
                                 bytes.length, bytes.length + 1},
                                0});
    struct search_goal goal;
    for (size_t at = 0; goals.length - at >= sizeof goal; at += sizeof goal) {
        memcpy(&goal, goals.bytes + at, sizeof goal);
        struct closest_row *closest =
            closest_of(merge, string_format(merge->scratch, "%016" PRIx64, goal.id));
        if (!closest)
            continue;
        closest->tried_ms += goal.tried_ms;
        if (goal.distance >= closest->distance || goal.input >= merge->inputs.count - first)
            continue;
        struct held *held = &merge->inputs.items[first + goal.input];
        held->distance =
            held->distance > 0 && held->distance < goal.distance ? held->distance : goal.distance;
    }
    /* The times are added once. */
    unlink(goals_path);
}

static int compare_distances(const void *left, const void *right)
{
    const struct held *one = left, *other = right;
    return (one->distance > other->distance) - (one->distance < other->distance);
}

static bool write_inputs(struct merge *merge, string_list *paths, struct error *error)
{
    if (merge->inputs.count > 0)
        qsort(merge->inputs.items, merge->inputs.count, sizeof *merge->inputs.items, compare_distances);
    LIST_EACH (held, merge->inputs) {
        if (held->distance == 0 || paths->count == MOST_INPUTS)
            continue;
        const char *path = path_join(merge->arena, merge->folder,
                                     campaign_folder_name(merge->scratch, merge->campaign, &held->bytes));
        if (!folder_create(merge->folder, error) ||
            !file_write(path, held->bytes.bytes, held->bytes.length, error))
            return false;
        strings_add(merge->scratch, paths, path);
    }
    return true;
}

static void take_closer(struct merge *merge, const struct coverage *measured)
{
    LIST_EACH (label, measured->labels) {
        struct closest_row *known = label->closest ? closest_of(merge, label->id) : NULL;
        if (!known)
            continue;
        struct closest_row more = *label->closest;
        more.path = coverage_closest_path(measured, &more);
        more.input = 0;
        more.ties = more.distance < known->distance;
        closest_merge(known, &more, false);
    }
}

/* The campaign's folder may have moved since a path was stored. */
static void remove_unused(struct merge *merge, struct coverage *coverage)
{
    struct map used = {.arena = merge->scratch};
    LIST_EACH (label, coverage->labels) {
        if (!label->closest || !label->closest->path)
            continue;
        label->closest->path = path_join(merge->arena, merge->folder, path_name(label->closest->path));
        map_add(&used, label->closest->path);
    }
    string_list paths = {0};
    folder_list(merge->scratch, merge->folder, &paths, &(struct error){0});
    LIST_EACH (path, paths)
        if (!map_has(&used, *path))
            unlink(*path);
}

bool held_merge(struct arena *arena, const struct campaign_folder *folder, struct replay replay,
                int64_t searched_ms, struct coverage *coverage, struct error *error)
{
    struct arena *scratch = arena_new();
    struct merge merge = {
        arena, scratch, folder, path_join(arena, folder->path, "closest"), {.arena = scratch}, {0}};
    replay.deadline_ms = clock_ms() + LEAST_MS + searched_ms / TIME_SHARE;
    replay.inputs = (string_list){0};
    LIST_EACH (label, coverage->labels)
        if (label->closest)
            *(struct closest_row **)map_slot(&merge.labels, label->id, strlen(label->id),
                                             sizeof(struct closest_row *)) = label->closest;
    const char *work = path_folder(scratch, folder->found), *prefix = "goals-";
    string_list paths = {0};
    folder_list(scratch, work, &paths, &(struct error){0});
    LIST_EACH (path, paths)
        if (string_starts_with(path_name(*path), prefix))
            read_job(&merge, *path,
                     string_format(scratch, "%s/closest-%s", work, path_name(*path) + strlen(prefix)));
    struct coverage measured = {0};
    bool is_done = write_inputs(&merge, &replay.inputs, error) &&
                   (replay.inputs.count == 0 || replay_run(scratch, &replay, &measured, error));
    if (is_done)
        take_closer(&merge, &measured);
    remove_unused(&merge, coverage);
    arena_free(scratch);
    return is_done;
}
