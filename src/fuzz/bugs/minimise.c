/* The fewest bytes, and the fewest earlier inputs, that still show a bug. */
#include "base/file.h"
#include "base/process.h"
#include "fuzz/bugs/bug_file.h"
#include "fuzz/bugs/shrink.h"
#include "fuzz/bugs/sighting.h"

#include <string.h>

/* A shorter input may hang. It gets so many times as long as the first run took, and a little more. */
enum { MOST_SLOWDOWN = 5, EXTRA_MS = 100 };

struct shrinking {
    struct triage *triage;
    struct sighting start;
    uint64_t identity;
    int64_t end_ms;
    bool has_failed;
    struct error *error;
};

static enum shrink_answer answer_for(struct shrinking *shrinking, struct sighting *sighting)
{
    if (clock_ms() >= shrinking->end_ms)
        return SHRINK_STOP;
    shrinking->has_failed = !sighting_run(shrinking->triage, sighting, shrinking->error);
    return shrinking->has_failed || shrinking->triage->is_late               ? SHRINK_STOP
           : sighting_find(shrinking->triage, sighting, shrinking->identity) ? SHRINK_STILL_FAILS
                                                                             : SHRINK_PASSES;
}

static enum shrink_answer test_bytes(void *context, const struct text *bytes)
{
    struct shrinking *shrinking = context;
    struct sighting sighting = shrinking->start;
    sighting.input = (struct text){.arena = arena_new()};
    text_add_bytes(&sighting.input, text_string(bytes), bytes->length);
    enum shrink_answer answer = answer_for(shrinking, &sighting);
    arena_free(sighting.input.arena);
    return answer;
}

/* The text holds pointers to paths, of which the last is the input. */
static bool load_paths(struct sighting *sighting, const struct text *paths, struct error *error)
{
    struct arena *arena = sighting->input.arena;
    size_t count = paths->length / sizeof(const char *);
    const char **items = ARENA_ARRAY(arena, const char *, count);
    memcpy((void *)items, paths->bytes, paths->length);
    sighting->attempt.earlier = (string_list){items, count - 1, 0};
    sighting->input.length = 0;
    return file_read(items[count - 1], &sighting->input, error);
}

static enum shrink_answer test_paths(void *context, const struct text *paths)
{
    struct shrinking *shrinking = context;
    struct sighting sighting = shrinking->start;
    sighting.input = (struct text){.arena = arena_new()};
    enum shrink_answer answer = paths->length > 0 && load_paths(&sighting, paths, shrinking->error)
                                    ? answer_for(shrinking, &sighting)
                                    : SHRINK_PASSES;
    arena_free(sighting.input.arena);
    return answer;
}

/* Runs it as it is, and takes the time limit from that. */
static bool run_first(struct shrinking *shrinking)
{
    int64_t start_ms = clock_ms();
    shrinking->has_failed = !sighting_run(shrinking->triage, &shrinking->start, shrinking->error);
    shrinking->start.attempt.timeout_ms = (clock_ms() - start_ms) * MOST_SLOWDOWN + EXTRA_MS;
    return !shrinking->has_failed && shrinking->start.attempt.faults.count > 0;
}

/* Sets `is_complete` unless the time was too short. A bug that has no `identity` yet is the run's culprit. */
static bool shrink_on(struct shrinking *shrinking, struct text *bytes, bool *is_complete)
{
    shrinking->start.input = *bytes;
    if (!run_first(shrinking))
        return !shrinking->has_failed;
    const struct fault *culprit = shrinking->start.attempt.culprit;
    if (!shrinking->identity && culprit)
        shrinking->identity = sighting_identity(shrinking->triage, &shrinking->start, culprit);
    *is_complete = shrink(bytes, 1, test_bytes, shrinking);
    return !shrinking->has_failed;
}

/* Makes the bytes the bug's input if they show it, no less badly. */
static bool adopt(struct triage *triage, struct bug *bug, struct sighting sighting, const struct text *bytes,
                  bool *is_adopted, struct error *error)
{
    sighting.input = *bytes;
    if (!sighting_run(triage, &sighting, error))
        return false;
    const struct fault *fault = sighting_find(triage, &sighting, bug->identity);
    *is_adopted = fault && fault_severity(fault) <= bug->severity;
    return !*is_adopted || sighting_adopt(triage, &sighting, fault, bug, error);
}

static struct text copy_of(const struct text *bytes)
{
    struct text copy = {.arena = bytes->arena};
    text_add_bytes(&copy, text_string(bytes), bytes->length);
    return copy;
}

/* A search build starts many times as fast as a sanitized one, and most often stops at the same fault. */
static bool minimise(struct triage *triage, struct bug *bug, const struct sighting *whole, int64_t end_ms,
                     struct error *error)
{
    struct shrinking quick = {.triage = triage, .end_ms = end_ms, .error = error},
                     exact = {triage, *whole, bug->identity, end_ms, false, error};
    struct text bytes = copy_of(&whole->input);
    bool is_complete = false, is_adopted = false;
    if (bug->earlier_count == 0 && bug->class != BUG_ARITHMETIC &&
        sighting_start(triage, BUILD_SEARCH, &quick.start) &&
        !(shrink_on(&quick, &bytes, &is_complete) &&
          (!quick.identity || adopt(triage, bug, *whole, &bytes, &is_adopted, error))))
        return false;
    if (!is_adopted) {
        bytes = copy_of(&whole->input);
        is_complete = !triage->is_late;
        if (!shrink_on(&exact, &bytes, &is_complete) ||
            !adopt(triage, bug, *whole, &bytes, &is_adopted, error))
            return false;
    }
    bug->is_minimised = is_complete && !triage->is_late;
    return bug_file_write(&triage->bugs, bug, error);
}

bool triage_minimise(struct triage *triage, struct bug *bug, int64_t end_ms, struct error *error)
{
    struct sighting whole = {.input.arena = arena_new()};
    bool is_done = !sighting_of_bug(triage, bug, &whole) || minimise(triage, bug, &whole, end_ms, error);
    arena_free(whole.input.arena);
    return is_done;
}

static bool try_sequence(struct shrinking *shrinking, string_list paths, struct triage_result *result)
{
    struct triage *triage = shrinking->triage;
    struct sighting *sighting = &shrinking->start;
    struct text items = {.arena = sighting->input.arena};
    text_add_bytes(&items, (const char *)paths.items, paths.count * sizeof *paths.items);
    if (!load_paths(sighting, &items, shrinking->error))
        return false;
    if (!run_first(shrinking) || !sighting->attempt.culprit)
        return !shrinking->has_failed;
    shrinking->identity = sighting_identity(triage, sighting, sighting->attempt.culprit);
    struct sighting whole = *sighting;
    whole.input = copy_of(&sighting->input);
    shrink(&items, sizeof *paths.items, test_paths, shrinking);
    if (shrinking->has_failed || !load_paths(sighting, &items, shrinking->error) ||
        !sighting_try(triage, sighting, shrinking->error))
        return false;
    /* It may not fail every time. */
    if (!sighting_find(triage, sighting, shrinking->identity))
        *sighting = whole;
    result->has_crashed = true;
    return sighting_count(triage, sighting, sighting_find(triage, sighting, shrinking->identity), true,
                          result, shrinking->error);
}

bool triage_add_sequence(struct triage *triage, string_list paths, struct triage_result *result,
                         struct error *error)
{
    enum { SHRINKING_MS = 5000 };
    static const enum build_kind builds[] = {BUILD_SANITIZED, BUILD_PLAIN};
    *result = (struct triage_result){0};
    bool is_done = true;
    for (size_t i = 0; i < COUNT_OF(builds) && is_done && !result->has_crashed; i++) {
        struct arena *arena = arena_new();
        struct shrinking shrinking = {.triage = triage,
                                      .start.input.arena = arena,
                                      .end_ms = clock_ms() + SHRINKING_MS,
                                      .error = error};
        is_done = !sighting_start(triage, builds[i], &shrinking.start) ||
                  !shrinking.start.attempt.subject->program.is_harness ||
                  try_sequence(&shrinking, paths, result);
        arena_free(arena);
    }
    return is_done;
}
