/* What has become of the bugs that earlier runs found. */
#include "base/file.h"
#include "base/path.h"
#include "fuzz/bugs/bug_file.h"
#include "fuzz/bugs/reproduce.h"
#include "fuzz/bugs/sighting.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_in_function(const struct bug *bug, const struct fault *fault)
{
    /* An older folder names only the innermost frames. */
    const char *name = fault->place.function;
    if (bug->place.function)
        return name && string_equals(bug->place.function, name);
    return bug->frames.count == 0 || fault->frames.count == 0 ||
           strncmp(bug->frames.items[0], fault->frames.items[0], strcspn(bug->frames.items[0], " ") + 1) == 0;
}

static bool is_of_same_sort(const struct bug *bug, const struct fault *fault)
{
    return string_equals(fault_family(bug->kind), fault_family(fault->kind)) && is_in_function(bug, fault);
}

static bool has_same_text(const struct bug *bug, const struct fault *fault)
{
    return bug->line_text && bug->line_text == fault->line_text && is_of_same_sort(bug, fault);
}

/* How well a fault fits a bug whose line an edit may have moved or changed; 0 if it is another's. */
static int likeness(const struct triage *triage, const struct sighting *sighting, const struct bug *bug,
                    const struct fault *fault)
{
    bool is_in_place = sighting_identity(triage, sighting, fault) == bug->identity;
    if (has_same_text(bug, fault))
        return 3 + is_in_place;
    LIST_EACH (other, triage->bugs.list)
        if (bug->line_text && !(*other)->is_fixed && has_same_text(*other, fault))
            return 0;
    bool has_same_access = !bug->access || !fault->access || string_equals(bug->access, fault->access);
    return is_in_place
               ? 2
               : string_equals(bug->kind, "crash") || (is_of_same_sort(bug, fault) && has_same_access);
}

static const struct fault *find_again(const struct triage *triage, const struct sighting *sighting,
                                      const struct bug *bug)
{
    const struct fault *found = NULL;
    int best = 0;
    LIST_EACH (fault, sighting->attempt.faults) {
        int score = likeness(triage, sighting, bug, fault);
        found = score > best ? fault : found;
        best = score > best ? score : best;
    }
    return found;
}

/* It is fixed only if none of its inputs shows it. Its own input gets several tries, since a bug may show
 * only now and then. */
static bool try_inputs(struct triage *triage, struct sighting *sighting, const struct bug *bug,
                       const struct fault **fault, struct error *error)
{
    enum { TRIES = 8 };
    struct arena *arena = sighting->input.arena;
    string_list others = {0};
    folder_list(arena, bug_path(arena, &triage->bugs, bug, "stacks"), &others, &(struct error){0});
    for (size_t i = 0; i < TRIES + others.count; i++) {
        if (i >= TRIES) {
            sighting->input.length = 0;
            if (!file_read(others.items[i - TRIES], &sighting->input, error))
                return false;
        }
        if (!sighting_try(triage, sighting, error))
            return false;
        *fault = find_again(triage, sighting, bug);
        if (*fault || triage->is_late || sighting->attempt.has_timed_out)
            break;
    }
    return true;
}

/* It may have been found while there was no sanitized build, which says more. */
static bool try_sanitized(struct triage *triage, struct sighting *sighting, const struct bug *bug,
                          const struct fault **fault, struct error *error)
{
    struct sighting other = *sighting;
    bool is_vague = bug->frames.count == 0 || string_equals(bug->needs, "search");
    if (!is_vague || bug->class != BUG_CRASH || bug->earlier_count > 0 ||
        !sighting_start(triage, BUILD_SANITIZED, &other))
        return true;
    if (!sighting_run(triage, &other, error))
        return false;
    *fault = other.attempt.culprit;
    *sighting = *fault ? other : *sighting;
    return true;
}

static bool recheck(struct triage *triage, struct sighting *sighting, struct bug *bug, struct error *error)
{
    const struct fault *fault = NULL;
    if (!sighting_of_bug(triage, bug, sighting))
        return true;
    if (!try_sanitized(triage, sighting, bug, &fault, error) ||
        (!fault && !try_inputs(triage, sighting, bug, &fault, error)))
        return false;
    if (fault) {
        bug->identity = sighting_identity(triage, sighting, fault);
        bug->is_minimised &= sighting->input.length == bug->size;
        return sighting_adopt(triage, sighting, fault, bug, error);
    }
    /* A run that does not end says nothing. */
    if (triage->is_late || sighting->attempt.has_timed_out || !bug->settings ||
        !string_equals(bug->settings, sighting_settings(triage, sighting)))
        return true;
    bug->is_fixed = true;
    bug->is_unchecked = false;
    if (triage->announce)
        triage->announce(bug);
    return reproduce_write(triage->arena, &triage->bugs, bug, &sighting->attempt, NULL, error) &&
           bug_file_write(&triage->bugs, bug, error);
}

/* The other's folder moves into the bug's, and a link takes its place. */
static bool merge(struct triage *triage, struct bug *bug, const struct bug *other, struct error *error)
{
    struct arena *arena = triage->arena;
    const struct bugs *bugs = &triage->bugs;
    LIST_EACH (stack, other->stacks) {
        const char *name = path_join(arena, "stacks", stack->id), *path = bug_path(arena, bugs, bug, name);
        if (file_exists(path))
            continue;
        if (!file_copy(bug_path(arena, bugs, other, name), path, error))
            return false;
        LIST_PUSH(arena, bug->stacks, *stack);
    }
    strings_add(arena, &bug->aliases, other->id);
    strings_add_all(arena, &bug->aliases, other->aliases);
    bug->class = other->class < bug->class && bug->class != BUG_ARITHMETIC ? other->class : bug->class;
    const char *folder = path_join(arena, bugs->folder, bug_folder(arena, other)),
               *place = bug_path(arena, bugs, bug, path_join(arena, "merged", other->id));
    if (!bug_file_write(bugs, bug, error) || !folder_create(path_folder(arena, place), error))
        return false;
    return (rename(folder, place) == 0 &&
            symlink(path_join(arena, "..", bug_folder(arena, bug)), folder) == 0) ||
           FAIL(error, "cannot move %s to %s\ncheck that the disk has room", folder, place);
}

/* A bug that was seen just now has the first claim to its line. */
static bool index_again(struct triage *triage, struct error *error)
{
    bug_list all = triage->bugs.list, kept = {0};
    triage->by_identity = (struct map){.arena = triage->arena};
    for (int pass = 0; pass < 2; pass++) {
        LIST_EACH (each, all) {
            struct bug *bug = *each, **slot = sighting_slot(triage, bug->identity);
            if ((bug->is_fixed || bug->is_unchecked) != (pass == 1))
                continue;
            if (*slot && pass == 0 && !merge(triage, *slot, bug, error))
                return false;
            if (!*slot || pass == 1)
                LIST_PUSH(triage->arena, kept, bug);
            *slot = *slot ? *slot : bug;
        }
    }
    triage->bugs.list = kept;
    return true;
}

bool triage_recheck(struct triage *triage, struct error *error)
{
    bool is_done = true;
    LIST_EACH (bug, triage->bugs.list) {
        struct sighting sighting = {.input.arena = arena_new()};
        is_done = is_done && (!(*bug)->is_unchecked || recheck(triage, &sighting, *bug, error));
        arena_free(sighting.input.arena);
    }
    return is_done && index_again(triage, error);
}
