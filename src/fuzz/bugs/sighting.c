#include "fuzz/bugs/sighting.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "fuzz/bugs/bug_file.h"
#include "fuzz/bugs/reproduce.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool sighting_start(struct triage *triage, enum build_kind build, struct sighting *sighting)
{
    sighting->build = build;
    sighting->attempt = (struct attempt){.subject = triage->find_build(triage->context, build),
                                         .symbols = &triage->symbols,
                                         .timeout_ms = triage->timeout_ms};
    return sighting->attempt.subject != NULL;
}

bool sighting_run(struct triage *triage, struct sighting *sighting, struct error *error)
{
    struct attempt attempt = sighting->attempt;
    int64_t left_ms = triage->deadline_ms ? triage->deadline_ms - clock_ms() : INT64_MAX;
    bool is_short = left_ms < attempt.timeout_ms;
    attempt.timeout_ms = is_short ? left_ms : attempt.timeout_ms;
    if (left_ms > 0 && !attempt_run(sighting->input.arena, &attempt, &sighting->input, error))
        return false;
    attempt.timeout_ms = sighting->attempt.timeout_ms;
    if (left_ms <= 0 || (is_short && attempt.has_timed_out)) {
        triage->is_late = true;
        attempt.faults.count = 0;
        attempt.culprit = NULL;
    }
    sighting->attempt = attempt;
    return true;
}

bool sighting_try(struct triage *triage, struct sighting *sighting, struct error *error)
{
    int tries = sighting->build == BUILD_PLAIN || sighting->build == BUILD_LABELLED ? 3 : 1;
    do {
        if (!sighting_run(triage, sighting, error))
            return false;
    } while (--tries > 0 && !sighting->attempt.culprit && !sighting->attempt.has_timed_out);
    return true;
}

static const char *needs_of(const struct sighting *sighting, const struct fault *fault)
{
    static const char *const names[BUILD_MEASURING] = {"address", "memory", "plain", "search", "labels"};
    bool is_leak = string_equals(fault->kind, "leak");
    if (sighting->build == BUILD_SANITIZED && (is_leak || fault->is_undefined))
        return is_leak ? "leak" : fault_sanitizer_of_undefined(fault->kind);
    return sighting->build == BUILD_PLAIN && strings_contain(sighting->attempt.subject->detects, "libfuzzer")
               ? "libfuzzer"
               : names[sighting->build];
}

const char *sighting_settings(const struct triage *triage, const struct sighting *sighting)
{
    const char *limits = sighting->attempt.subject->limits;
    return limits ? string_format(triage->arena, "%s, and the fuzzer's %s", triage->settings, limits)
                  : triage->settings;
}

static enum build_kind build_for(const char *needs)
{
    return string_equals(needs, "memory")                                       ? BUILD_UNINITIALISED
           : string_equals(needs, "plain") || string_equals(needs, "libfuzzer") ? BUILD_PLAIN
           : string_equals(needs, "search")                                     ? BUILD_SEARCH
           : string_equals(needs, "labels")                                     ? BUILD_LABELLED
                                                                                : BUILD_SANITIZED;
}

bool sighting_of_bug(struct triage *triage, const struct bug *bug, struct sighting *sighting)
{
    struct arena *arena = sighting->input.arena;
    struct error ignored;
    if (!sighting_start(triage, build_for(bug->needs), sighting) ||
        !strings_contain(sighting->attempt.subject->detects, bug->needs))
        return false;
    folder_list(arena, bug_path(arena, &triage->bugs, bug, "earlier"), &sighting->attempt.earlier, &ignored);
    return file_read(bug_path(arena, &triage->bugs, bug, "input"), &sighting->input, &ignored);
}

uint64_t sighting_identity(const struct triage *triage, const struct sighting *sighting,
                           const struct fault *fault)
{
    return hash_pair(triage->tells_callers_apart ? fault->top_identity : fault->identity,
                     sighting->build == BUILD_LABELLED);
}

const struct fault *sighting_find(const struct triage *triage, const struct sighting *sighting,
                                  uint64_t identity)
{
    LIST_EACH (fault, sighting->attempt.faults)
        if (sighting_identity(triage, sighting, fault) == identity)
            return fault;
    return NULL;
}

struct bug **sighting_slot(struct triage *triage, uint64_t identity)
{
    return map_slot(&triage->by_identity, &identity, sizeof identity, sizeof(struct bug *));
}

static const char *copy_or_null(struct arena *arena, const char *string)
{
    return string ? arena_string(arena, string) : NULL;
}

static string_list copy_frames(struct arena *arena, const struct fault *fault)
{
    string_list frames = {0};
    LIST_EACH (frame, fault->frames)
        strings_add(arena, &frames, arena_string(arena, *frame));
    return frames;
}

static bool write_input(const struct triage *triage, const struct sighting *sighting, const struct bug *bug,
                        const char *name, struct error *error)
{
    struct arena *arena = sighting->input.arena;
    const char *path = bug_path(arena, &triage->bugs, bug, name);
    return folder_create(path_folder(arena, path), error) &&
           file_write(path, text_string(&sighting->input), sighting->input.length, error);
}

/* A stack keeps its smallest input. */
static bool add_stack(struct triage *triage, const struct sighting *sighting, const struct fault *fault,
                      struct bug *bug, bool *is_new, struct error *error)
{
    struct arena *arena = sighting->input.arena;
    const char *id = string_format(arena, "%012" PRIx64, fault->stack_identity >> 16);
    *is_new = true;
    LIST_EACH (stack, bug->stacks)
        *is_new &= !string_equals(stack->id, id);
    const char *name = path_join(arena, "stacks", id);
    if ((*is_new || sighting->input.length < file_size(bug_path(arena, &triage->bugs, bug, name))) &&
        !write_input(triage, sighting, bug, name, error))
        return false;
    if (*is_new)
        LIST_PUSH(triage->arena, bug->stacks,
                  (struct bug_stack){arena_string(triage->arena, id), copy_frames(triage->arena, fault)});
    return true;
}

static bool write_earlier(const struct triage *triage, const struct sighting *sighting, const struct bug *bug,
                          struct error *error)
{
    struct arena *arena = sighting->input.arena;
    const char *folder = bug_path(arena, &triage->bugs, bug, "earlier");
    string_list earlier = sighting->attempt.earlier;
    if (earlier.count > 0 && path_below(folder, earlier.items[0]))
        return true;
    folder_remove(folder);
    for (size_t i = 0; i < earlier.count; i++)
        if (!folder_create(folder, error) ||
            !file_copy(earlier.items[i], string_format(arena, "%s/%05zu", folder, i + 1), error))
            return false;
    return true;
}

bool sighting_adopt(struct triage *triage, const struct sighting *sighting, const struct fault *fault,
                    struct bug *bug, struct error *error)
{
    struct arena *arena = triage->arena;
    if (bug->place.line != fault->place.line || bug->is_fixed ||
        (bug->kind && !string_equals(bug->kind, fault->kind)))
        bug->label = bug->label_words = NULL;
    bug->is_fixed = bug->is_unchecked = false;
    bug->kind = arena_string(arena, fault->kind);
    bug->access = fault->access;
    bug->access_size = fault->access_size;
    bug->severity = fault_severity(fault);
    bug->place = (struct fault_place){copy_or_null(arena, fault->place.function),
                                      copy_or_null(arena, fault->place.file), fault->place.line};
    bug->frames = copy_frames(arena, fault);
    bug->report = arena_string(arena, fault->report);
    bug->size = sighting->input.length;
    bug->earlier_count = sighting->attempt.earlier.count;
    bug->needs = needs_of(sighting, fault);
    bug->settings = sighting_settings(triage, sighting);
    bug->line_text = fault->line_text;
    return write_earlier(triage, sighting, bug, error) &&
           write_input(triage, sighting, bug, "input", error) &&
           add_stack(triage, sighting, fault, bug, &(bool){false}, error) &&
           reproduce_write(arena, &triage->bugs, bug, &sighting->attempt, fault, error) &&
           bug_file_write(&triage->bugs, bug, error);
}

/* A search build is believed as far as no other build can say more. */
static enum bug_class class_of(struct triage *triage, const struct sighting *sighting,
                               const struct fault *fault, bool is_crash)
{
    if (sighting->build == BUILD_SEARCH && fault->access)
        return fault->is_unconfirmed || triage->find_build(triage->context, BUILD_SANITIZED) ? BUG_UNCONFIRMED
                                                                                             : BUG_CRASH;
    if (sighting->build == BUILD_SEARCH)
        return triage->find_build(triage->context, BUILD_SANITIZED) ? BUG_LABELLED : BUG_CRASH;
    if (sighting->build == BUILD_LABELLED)
        return BUG_LABELLED;
    return is_crash                                                      ? BUG_CRASH
           : fault_is_arithmetic(fault->kind) && !triage->asks_for_ubsan ? BUG_ARITHMETIC
                                                                         : BUG_SILENT;
}

/* A bug whose line has moved may have the id already. */
static struct bug *add_bug(struct triage *triage, uint64_t identity, enum bug_class class)
{
    struct bug *bug = ARENA_NEW(triage->arena, struct bug);
    *bug = (struct bug){.identity = identity, .class = class};
    for (uint64_t number = identity; !bug->id; number = hash_pair(number, 0)) {
        bug->id = string_format(triage->arena, "%012" PRIx64, number >> 16);
        LIST_EACH (other, triage->bugs.list)
            if (bug->id &&
                (string_equals((*other)->id, bug->id) || strings_contain((*other)->aliases, bug->id)))
                bug->id = NULL;
    }
    return bug;
}

static bool promote(const struct triage *triage, struct arena *arena, struct bug *bug, enum bug_class class,
                    struct error *error)
{
    const char *before = path_join(arena, triage->bugs.folder, bug_folder(arena, bug));
    bug->class = class;
    const char *after = path_join(arena, triage->bugs.folder, bug_folder(arena, bug));
    if (string_equals(before, after))
        return true;
    return folder_create(path_folder(arena, after), error) &&
           ((rename(before, after) == 0 &&
             symlink(path_join(arena, "..", bug_folder(arena, bug)), before) == 0) ||
            FAIL(error, "cannot move %s to %s: %s\nremove one of them", before, after, strerror(errno)));
}

static bool is_better(const struct sighting *sighting, const struct fault *fault, enum bug_class class,
                      const struct bug *bug)
{
    bool is_sure = class <= BUG_SILENT, was_sure = bug->class <= BUG_SILENT;
    if (is_sure != was_sure)
        return is_sure;
    /* A sanitizer says more than a search build. */
    if ((sighting->build == BUILD_SEARCH) != string_equals(bug->needs, "search"))
        return sighting->build != BUILD_SEARCH;
    if (sighting->attempt.earlier.count != bug->earlier_count)
        return sighting->attempt.earlier.count < bug->earlier_count;
    if (fault_severity(fault) != bug->severity)
        return fault_severity(fault) < bug->severity;
    return sighting->input.length < bug->size;
}

bool sighting_count(struct triage *triage, const struct sighting *sighting, const struct fault *fault,
                    bool is_crash, struct triage_result *result, struct error *error)
{
    enum bug_class class = class_of(triage, sighting, fault, is_crash);
    uint64_t identity = sighting_identity(triage, sighting, fault);
    struct bug **slot = sighting_slot(triage, identity),
               *bug = *slot ? *slot : add_bug(triage, identity, class);
    bool is_news =
             !*slot || bug->is_fixed ||
             (class <= BUG_SILENT && (bug->class > BUG_SILENT || fault_severity(fault) < bug->severity)),
         is_best = is_news || is_better(sighting, fault, class, bug), is_surer = class < bug->class,
         has_new_stack = false;
    bug->is_minimised &= !is_best || (!is_news && sighting->input.length < bug->size);
    if ((is_surer && !promote(triage, sighting->input.arena, bug, class, error)) ||
        !(is_best ? sighting_adopt(triage, sighting, fault, bug, error)
                  : add_stack(triage, sighting, fault, bug, &has_new_stack, error)) ||
        ((has_new_stack || is_surer) && !bug_file_write(&triage->bugs, bug, error)))
        return false;
    if (!*slot)
        LIST_PUSH(triage->arena, triage->bugs.list, bug);
    *slot = bug;
    bug->is_unchecked = false;
    if (is_news && triage->announce)
        triage->announce(bug);
    LIST_EACH (counted, result->bugs)
        if (*counted == bug)
            return true;
    LIST_PUSH(triage->arena, result->bugs, bug);
    bug->input_count++;
    result->is_spare &=
        (bug->input_count > TRIAGE_PLENTY || class == BUG_ARITHMETIC) && !is_best && !has_new_stack;
    return true;
}
