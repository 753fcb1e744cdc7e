#include "coverage/replay/earlier.h"

#include "base/file.h"
#include "base/hash.h"

#include <string.h>

/* Libraries are not in the program's own file. So the inputs that first loaded each unit must load the same
 * again. */
bool earlier_is_same_build(struct arena *arena, const struct coverage *coverage, struct pool pool,
                           bool *is_same, struct error *error)
{
    *is_same =
        coverage->build == pool.program->build &&
        (pool.timeout_ms <= coverage->timeout_ms || coverage_count_outcome(coverage, INPUT_TIMED_OUT) == 0);
    if (!*is_same)
        return true;
    struct coverage probed = {0};
    struct catalogue catalogue = catalogue_start(arena, &probed);
    pool.catalogue = &catalogue;
    pool.timeout_ms = coverage->timeout_ms > pool.timeout_ms ? coverage->timeout_ms : pool.timeout_ms;
    number_list numbers = {0};
    LIST_EACH (input, coverage->inputs) {
        if (!input->bytes)
            continue;
        LIST_PUSH(arena, probed.inputs, *input);
        LIST_PUSH(arena, numbers, (int64_t)probed.inputs.count);
    }
    if (!pool_run(&pool, numbers, error))
        return false;
    *is_same = probed.units.count == coverage->units.count;
    LIST_EACH (unit, coverage->units)
        *is_same &= catalogue_has_loaded(&catalogue, unit->name);
    return true;
}

/* The rows of one content. Each stands for one file, so equal files still count apart. */
struct matches {
    LIST(struct input_row *) rows;
    size_t taken;
};

static struct matches *matches_of(struct map *known, uint64_t digest)
{
    return map_slot(known, &digest, sizeof digest, sizeof(struct matches));
}

string_list earlier_leave_out(struct arena *arena, struct coverage *coverage, string_list paths)
{
    struct text bytes = {.arena = arena_new()};
    struct map known = {.arena = bytes.arena}, digests = {.arena = bytes.arena};
    LIST_EACH (input, coverage->inputs) {
        struct matches *matches = matches_of(&known, input->digest);
        LIST_PUSH(known.arena, matches->rows, input);
    }
    string_list unknown = {0};
    LIST_EACH (path, paths) {
        struct error ignored;
        bytes.length = 0;
        bool is_read = file_read(*path, &bytes, &ignored);
        uint64_t digest = hash_bytes(text_string(&bytes), bytes.length);
        *(uint64_t *)map_slot(&digests, *path, strlen(*path), sizeof digest) = digest;
        struct matches *matches = matches_of(&known, digest);
        if (is_read && matches->taken < matches->rows.count)
            matches->rows.items[matches->taken++]->path = *path;
        else
            strings_add(arena, &unknown, *path);
    }
    LIST_EACH (input, coverage->inputs) {
        const uint64_t *digest = map_find(&digests, input->path, strlen(input->path));
        if (digest && *digest != input->digest)
            input->path = string_format(arena, "%s (since changed)", input->path);
    }
    arena_free(bytes.arena);
    return unknown;
}

void earlier_keep_inputs(struct arena *arena, struct coverage *coverage)
{
    LIST_EACH (unit, coverage->units) {
        struct input_row *input = &coverage->inputs.items[unit->first_input - 1];
        struct text bytes = {.arena = arena};
        struct error ignored;
        if (!input->bytes && file_read(input->path, &bytes, &ignored) && bytes.length == (size_t)input->size)
            input->bytes = text_string(&bytes);
    }
}
