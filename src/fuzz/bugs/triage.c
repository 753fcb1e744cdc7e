#include "fuzz/bugs/triage.h"

#include "base/file.h"
#include "fuzz/bugs/bug_file.h"
#include "fuzz/bugs/reproduce.h"
#include "fuzz/bugs/sighting.h"

void triage_open(struct triage *triage, const char *folder, const char *scratch)
{
    triage->bugs = (struct bugs){.folder = folder};
    triage->symbols = (struct symbols){scratch, {.arena = triage->arena}};
    triage->by_identity = (struct map){.arena = triage->arena};
    bug_files_read(triage->arena, &triage->bugs);
    LIST_EACH (bug, triage->bugs.list) {
        (*bug)->is_unchecked = !(*bug)->is_fixed;
        struct bug **slot = sighting_slot(triage, (*bug)->identity);
        *slot = *slot && (*bug)->is_fixed ? *slot : *bug;
    }
}

static bool try_build(struct triage *triage, struct sighting *sighting, enum suspicion suspicion,
                      struct triage_result *result, struct error *error)
{
    const struct attempt *attempt = &sighting->attempt;
    /* What goes wrong before the hang is likely to show early. */
    if (suspicion == SUSPECT_HANG && build_is_sanitized(sighting->build))
        sighting->attempt.timeout_ms /= 10;
    else if (suspicion == SUSPECT_HANG && !strings_contain(attempt->subject->detects, "libfuzzer"))
        return true;
    if (!sighting_try(triage, sighting, error))
        return false;
    result->has_crashed = attempt->culprit != NULL;
    LIST_EACH (fault, attempt->faults) {
        bool is_culprit = fault == attempt->culprit;
        if ((is_culprit || build_is_sanitized(sighting->build)) &&
            !sighting_count(triage, sighting, fault, is_culprit && suspicion != SUSPECT_NOTHING, result,
                            error))
            return false;
    }
    return true;
}

bool triage_add(struct triage *triage, const char *path, enum suspicion suspicion,
                struct triage_result *result, struct error *error)
{
    static const enum build_kind ends[] = {
        [SUSPECT_NOTHING] = BUILD_PLAIN, [SUSPECT_HANG] = BUILD_SEARCH, [SUSPECT_CRASH] = BUILD_MEASURING};
    struct sighting sighting = {.input.arena = arena_new()};
    *result = (struct triage_result){.is_spare = true};
    bool is_done = file_read(path, &sighting.input, error);
    for (enum build_kind build = 0;
         build < ends[suspicion] && is_done && !result->has_crashed && !triage->is_late; build++)
        is_done = !sighting_start(triage, build, &sighting) ||
                  try_build(triage, &sighting, suspicion, result, error);
    result->is_spare &= result->has_crashed && suspicion == SUSPECT_CRASH;
    arena_free(sighting.input.arena);
    return is_done;
}

bool triage_takes_many(struct triage *triage)
{
    const struct subject *subject = triage->find_build(triage->context, BUILD_SANITIZED);
    return subject && subject->program.says_when_done;
}

bool triage_are_harmless(struct triage *triage, string_list paths, bool *are_harmless, struct error *error)
{
    struct sighting sighting = {.input.arena = arena_new()};
    bool is_done = file_read(paths.items[paths.count - 1], &sighting.input, error);
    *are_harmless = true;
    for (enum build_kind build = 0; build_is_sanitized(build) && is_done && *are_harmless; build++) {
        if (!sighting_start(triage, build, &sighting))
            continue;
        sighting.attempt.earlier = (string_list){paths.items, paths.count - 1, 0};
        /* One that hangs would take the whole time again in each smaller batch. */
        sighting.attempt.timeout_ms /= 5;
        is_done = sighting_run(triage, &sighting, error);
        *are_harmless = sighting.attempt.has_run_all && !triage->is_late;
        LIST_EACH (fault, sighting.attempt.faults) {
            const struct bug *bug = *sighting_slot(triage, sighting_identity(triage, &sighting, fault));
            *are_harmless &= bug && !bug->is_fixed && bug->class == BUG_ARITHMETIC && !triage->asks_for_ubsan;
        }
    }
    arena_free(sighting.input.arena);
    return is_done;
}

void triage_finish(struct triage *triage)
{
    bugs_sort(&triage->bugs);
    reproduce_remove_unused(&triage->bugs);
}
