/* finecov diff. */
#include "base/map.h"
#include "base/table.h"
#include "cli/command.h"
#include "coverage/report/listing.h"
#include "coverage/store/store.h"

#include <string.h>

struct side {
    const char *path;
    struct coverage whole, only; /* `only` has the labels that the other side does not cover */
    size_t shared, unknown;      /* covered by both; of `only`, those that the other side lacks */
};

static void compare(struct arena *arena, struct side *side, const struct side *other)
{
    struct map covered = {.arena = arena};
    LIST_EACH (label, other->whole.labels)
        *(bool *)map_slot(&covered, label->id, strlen(label->id), sizeof(bool)) = label->covering_inputs > 0;
    side->only = side->whole;
    memset(&side->only.labels, 0, sizeof side->only.labels);
    LIST_EACH (label, side->whole.labels) {
        if (label->covering_inputs == 0)
            continue;
        const bool *is_covered = map_find(&covered, label->id, strlen(label->id));
        side->unknown += !is_covered;
        if (is_covered && *is_covered)
            side->shared++;
        else
            LIST_PUSH(arena, side->only.labels, *label);
    }
}

static void print_side(const struct side *side, const struct side *other)
{
    fputs("\ncovered only by ", stdout);
    print_plain(side->path, stdout);
    printf(": %zu", side->only.labels.count);
    if (side->unknown > 0) {
        printf(", of which %zu are not in the build of ", side->unknown);
        print_plain(other->path, stdout);
    }
    putchar('\n');
    listing_print_text(&side->only, stdout);
}

static void print_json(const struct side *sides)
{
    struct json_long_array arrays[] = {listing_array("only_a", &sides[0].only),
                                       listing_array("only_b", &sides[1].only)};
    json_print_long(json_pack("{si sI}", "format", LISTING_FORMAT, "both", (json_int_t)sides[0].shared),
                    arrays, COUNT_OF(arrays), stdout);
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    if (invocation->operands.count != 2 || invocation->rest.count > 0)
        return FAIL_USAGE(error, "give two coverage files\nusage: finecov diff %s", command_diff.synopsis);
    struct side sides[] = {{.path = invocation->operands.items[0]}, {.path = invocation->operands.items[1]}};
    if (!store_read(arena, sides[0].path, &sides[0].whole, error) ||
        !store_read(arena, sides[1].path, &sides[1].whole, error))
        return false;
    compare(arena, &sides[0], &sides[1]);
    compare(arena, &sides[1], &sides[0]);
    if (invocation->values[OPTION_JSON]) {
        print_json(sides);
        return true;
    }
    printf("covered by both: %zu\n", sides[0].shared);
    print_side(&sides[0], &sides[1]);
    print_side(&sides[1], &sides[0]);
    return true;
}

const struct command command_diff = {
    .name = "diff",
    .summary = "list what each of two coverage files covers and the other does not",
    .synopsis = "A.db B.db [--json]",
    .description = "Matches labels by their ids, so the two may come from different builds or versions.",
    .examples = "  finecov diff tests.db fuzzing.db",
    .options = OPTION_BIT(JSON),
    .run = run,
};
