#include "crashes/triage.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"

#include <inttypes.h>

/* Without a sanitizer, a fault in memory crashes or not as the addresses fall. */
static const int tries[TRIAGE_BUILD_COUNT] = {1, 3, 3};

struct sighting {
    const struct fault *fault;
    struct attempt attempt;
    enum bug_class class;
    uint64_t identity;
};

/* One input's way through the builds. */
struct inquiry {
    struct arena *arena;
    struct triage *triage;
    struct text input;
    LIST(struct sighting) sightings;
    struct error *error;
};

static struct bug **slot_of(struct triage *triage, uint64_t identity)
{
    return map_slot(&triage->by_identity, &identity, sizeof identity, sizeof(struct bug *));
}

static uint64_t *known_identity(struct triage *triage, const struct attempt *attempt,
                                const struct fault *fault)
{
    uint64_t key = hash_pair(hash_string(attempt->program->path), fault->addresses);
    return map_slot(&triage->by_addresses, &key, sizeof key, sizeof(uint64_t));
}

/* Symbols are needed for a stack that is new, and for the report of an input that is the smallest so far. */
static bool needs_symbols(const struct inquiry *inquiry, const struct attempt *attempt)
{
    LIST_EACH (fault, attempt->faults) {
        const struct bug *bug = *slot_of(inquiry->triage, *known_identity(inquiry->triage, attempt, fault));
        if (!bug || inquiry->input.length < bug->size)
            return true;
    }
    return false;
}

static void note_faults(struct inquiry *inquiry, const struct attempt *attempt, bool is_crash,
                        enum triage_build build)
{
    LIST_EACH (fault, attempt->faults) {
        bool is_fatal = fault == attempt->culprit;
        if (!is_fatal && build != TRIAGE_SANITIZED)
            continue;
        enum bug_class class = build == TRIAGE_LABELLED ? BUG_LABELLED
                               : is_crash && is_fatal   ? BUG_CRASH
                                                        : BUG_SILENT;
        uint64_t *identity = known_identity(inquiry->triage, attempt, fault);
        if (attempt->symbolizes || *identity == 0)
            *identity = hash_pair(fault->identity, class == BUG_LABELLED);
        LIST_PUSH(inquiry->arena, inquiry->sightings, (struct sighting){fault, *attempt, class, *identity});
    }
}

static bool try_build(struct inquiry *inquiry, enum triage_build build, bool is_crash, bool *has_crashed)
{
    struct triage *triage = inquiry->triage;
    struct attempt attempt = {.program = triage->find_build(triage->context, build),
                              .scratch = triage->scratch,
                              .timeout_ms = triage->timeout_ms,
                              .detects_leaks = triage->detects_leaks};
    if (interrupt_is_pending())
        return FAIL(inquiry->error, "interrupted");
    if (!attempt.program)
        return true;
    for (int i = 0; i < tries[build] && !attempt.culprit; i++)
        if (!attempt_run(inquiry->arena, &attempt, &inquiry->input, inquiry->error))
            return false;
    *has_crashed = attempt.culprit != NULL;
    if ((*has_crashed || build == TRIAGE_SANITIZED) && needs_symbols(inquiry, &attempt)) {
        struct attempt again = attempt;
        again.symbolizes = true;
        if (!attempt_run(inquiry->arena, &again, &inquiry->input, inquiry->error))
            return false;
        if ((again.culprit != NULL) == *has_crashed && again.faults.count > 0)
            attempt = again;
    }
    note_faults(inquiry, &attempt, is_crash, build);
    return true;
}

static bool write_bug(const struct inquiry *inquiry, const struct sighting *sighting, struct bug *bug)
{
    struct arena *lasting = inquiry->triage->arena, *arena = inquiry->arena;
    const char *folder = path_join(arena, inquiry->triage->folder, bug->id),
               *input = path_join(arena, folder, "input");
    bug->size = inquiry->input.length;
    bug->kind = arena_string(lasting, sighting->fault->kind);
    bug->report = arena_string(lasting, sighting->fault->report);
    bug->command = arena_string(lasting, attempt_command(arena, &sighting->attempt, sighting->fault, input));
    bug->frames = (string_list){0};
    LIST_EACH (frame, sighting->fault->frames)
        strings_add(lasting, &bug->frames, arena_string(lasting, *frame));
    return bug_write(arena, bug, folder, &inquiry->input, inquiry->error);
}

static bool count(const struct inquiry *inquiry, const struct sighting *sighting, bool *is_spare)
{
    struct triage *triage = inquiry->triage;
    struct bug **slot = slot_of(triage, sighting->identity);
    if (!*slot) {
        *slot = ARENA_NEW(triage->arena, struct bug);
        **slot = (struct bug){.id = string_format(triage->arena, "%012" PRIx64, sighting->identity >> 16),
                              .class = sighting->class,
                              .size = SIZE_MAX};
        LIST_PUSH(triage->arena, triage->bugs.list, *slot);
    }
    struct bug *bug = *slot;
    bool is_smallest = inquiry->input.length < bug->size;
    bug->class = sighting->class == BUG_CRASH ? BUG_CRASH : bug->class;
    for (const struct sighting *earlier = inquiry->sightings.items; earlier < sighting; earlier++)
        if (earlier->identity == sighting->identity)
            return true;
    *is_spare &= ++bug->input_count > TRIAGE_PLENTY && !is_smallest;
    return !is_smallest || write_bug(inquiry, sighting, bug);
}

bool triage_add(struct triage *triage, const char *path, bool is_crash, bool *is_spare, struct error *error)
{
    struct arena *arena = arena_new();
    struct inquiry inquiry = {.arena = arena, .triage = triage, .input.arena = arena, .error = error};
    bool has_crashed = false, is_done = file_read(path, &inquiry.input, error);
    enum triage_build end = is_crash ? TRIAGE_BUILD_COUNT : TRIAGE_PLAIN;
    for (enum triage_build build = 0; build < end && is_done && !has_crashed; build++)
        is_done = try_build(&inquiry, build, is_crash, &has_crashed);
    *is_spare = is_crash && (has_crashed || triage->bugs.unreproduced >= TRIAGE_MOST_UNREPRODUCED);
    LIST_EACH (sighting, inquiry.sightings)
        is_done = is_done && count(&inquiry, sighting, is_spare);
    triage->bugs.unreproduced += is_done && is_crash && !has_crashed && !*is_spare;
    arena_free(arena);
    return is_done;
}

void triage_finish(struct triage *triage, bool is_complete)
{
    bug_list *bugs = &triage->bugs.list;
    bugs_sort(&triage->bugs);
    string_list ids = {0}, folders = {0};
    LIST_EACH (bug, *bugs)
        strings_add(triage->arena, &ids, (*bug)->id);
    struct error ignored;
    if (is_complete)
        folder_list(triage->arena, triage->folder, &folders, &ignored);
    LIST_EACH (folder, folders)
        if (!strings_contain(ids, path_name(*folder)) &&
            file_exists(path_join(triage->arena, *folder, "reproduce")))
            folder_remove(*folder);
}
