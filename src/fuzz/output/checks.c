#include "fuzz/output/checks.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { BATCH = 128, SPLITS = 8, MOST_UNREPRODUCED = 1000, MOST_HANGS = 20, CRASH_WEIGHT = 2 };

/* Each gets an advance, and one part in so many of the time. */
enum { ADVANCE_MS = 2000, MINIMISING_SHARE = 8, EXPLAINING_SHARE = 50 };

enum { MINIMISING_MS = 2000, LONGEST_SEQUENCE = 4000 };

void checks_open(struct checks *checks, const struct campaign_folder *folder)
{
    checks->folder = folder;
    checks->done.arena = checks->inherited.arena = checks->measured.arena = checks->suspects.arena =
        checks->triage.arena;
    checks->start_ms = clock_ms();
    triage_open(&checks->triage, folder->path, folder->scratch);
    for (enum finding finding = FINDING_CRASH; finding < FINDING_COUNT; finding++)
        LIST_EACH (path, folder->inventory->paths[finding])
            map_add(&checks->inherited, *path);
}

static const bug_list *find_done(const struct checks *checks, const char *path)
{
    const char *below = path_below(checks->folder->path, path);
    return map_find(&checks->done, below, strlen(below));
}

bool checks_has_done(const struct checks *checks, const char *path)
{
    return find_done(checks, path) != NULL;
}

static const char *twin_of(const struct checks *checks, const char *path, enum finding finding)
{
    return path_join(checks->triage.arena, checks->folder->findings[finding], path_name(path));
}

/* An input may be both in the corpus and among the crashes, and counts once. */
static void remember(struct checks *checks, const char *path, bug_list bugs)
{
    bool is_input = path_below(checks->folder->findings[FINDING_INPUT], path) != NULL;
    const bug_list *of_twin = is_input ? NULL : find_done(checks, twin_of(checks, path, FINDING_INPUT));
    for (size_t i = 0; of_twin && i < of_twin->count; i++)
        of_twin->items[i]->input_count--;
    const char *below = path_below(checks->folder->path, path);
    *(bug_list *)map_slot(&checks->done, below, strlen(below), sizeof bugs) = bugs;
    bool is_harmless = is_input;
    LIST_EACH (bug, bugs)
        is_harmless &= (*bug)->class == BUG_ARITHMETIC;
    if (is_harmless)
        strings_add(checks->triage.arena, &checks->harmless, path);
}

static bool write_down(const struct checks *checks, const char *path, bug_list bugs, struct error *error)
{
    struct text line = {.arena = arena_new()};
    text_add(&line, path_below(checks->folder->path, path));
    LIST_EACH (bug, bugs)
        text_add_format(&line, " %s", (*bug)->id);
    text_add_format(&line, " %016" PRIx64 "\n", hash_string(text_string(&line)));
    bool is_written = !checks->list || file_append(checks->list, text_string(&line), error);
    arena_free(line.arena);
    return is_written;
}

/* A line is believed if it is whole, and its bugs are still open. */
static void read_line(struct checks *checks, char *line)
{
    struct arena *arena = checks->triage.arena;
    char *seal = strrchr(line, ' ');
    if (!seal || !string_equals(seal + 1,
                                string_format(arena, "%016" PRIx64, hash_bytes(line, (size_t)(seal - line)))))
        return;
    *seal = '\0';
    const char *path = path_join(arena, checks->folder->path, strsep(&line, " "));
    bug_list bugs = {0};
    for (const char *id = strsep(&line, " "); id; id = strsep(&line, " ")) {
        size_t count = bugs.count;
        LIST_EACH (bug, checks->triage.bugs.list)
            if (string_equals((*bug)->id, id) && !(*bug)->is_fixed)
                LIST_PUSH(arena, bugs, *bug);
        if (bugs.count == count)
            return;
    }
    if (!file_exists(path) || checks_has_done(checks, path))
        return;
    LIST_EACH (bug, bugs)
        (*bug)->input_count++;
    checks->triage.bugs.unreproduced +=
        bugs.count == 0 && path_below(checks->folder->findings[FINDING_CRASH], path);
    remember(checks, path, bugs);
}

static bool read_list(struct checks *checks, struct error *error)
{
    struct triage *triage = &checks->triage;
    const struct subject *sanitized = triage->find_build(triage->context, BUILD_SANITIZED),
                         *other = triage->find_build(triage->context, BUILD_UNINITIALISED);
    if (!sanitized || !sanitized->own)
        return true;
    uint64_t key =
        hash_pair(hash_pair(sanitized->digest, other ? other->digest : 0), hash_string(triage->settings));
    const char *heading = string_format(triage->arena, "%016" PRIx64 "\n", key);
    checks->list = path_join(triage->arena, checks->folder->work, "checked");
    char *rest = arena_string(triage->arena, file_read_or_empty(triage->arena, checks->list));
    if (!string_starts_with(rest, heading))
        return file_write(checks->list, heading, strlen(heading), error);
    for (char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n"))
        read_line(checks, line);
    return true;
}

static bool check_one(struct checks *checks, const char *path, enum finding finding, bool *is_harmless,
                      struct error *error)
{
    static const enum suspicion suspicions[FINDING_COUNT] = {SUSPECT_NOTHING, SUSPECT_CRASH, SUSPECT_HANG};
    struct triage *triage = &checks->triage;
    struct triage_result result;
    if (!triage_add(triage, path, suspicions[finding], &result, error))
        return false;
    if (triage->is_late)
        return true;
    *is_harmless &= !result.has_crashed;
    bool is_unexplained = finding == FINDING_CRASH && !result.has_crashed,
         is_inherited = map_has(&checks->inherited, path);
    checks->new_unreproduced += is_unexplained && !is_inherited;
    if ((is_unexplained ? triage->bugs.unreproduced >= MOST_UNREPRODUCED : result.is_spare) &&
        !is_inherited && !map_has(&checks->measured, path) &&
        !file_exists(twin_of(checks, path, FINDING_INPUT))) {
        unlink(path);
        return true;
    }
    remember(checks, path, result.bugs);
    triage->bugs.unreproduced += is_unexplained;
    if (is_unexplained)
        strings_add(triage->arena, &checks->unexplained, path);
    return is_unexplained || write_down(checks, path, result.bugs, error);
}

/* One process for all is enough while nothing goes wrong. If they only fail together, that is a bug too. */
static bool check_together(struct checks *checks, string_list paths, bool *are_harmless, struct error *error)
{
    if (paths.count == 1)
        return check_one(checks, paths.items[0], FINDING_INPUT, are_harmless, error);
    bool is_well = false, are_parts_harmless = true;
    if (!triage_are_harmless(&checks->triage, paths, &is_well, error))
        return false;
    for (size_t i = 0; i < paths.count && is_well; i++) {
        remember(checks, paths.items[i], (bug_list){0});
        if (!write_down(checks, paths.items[i], (bug_list){0}, error))
            return false;
    }
    size_t size = paths.count / SPLITS + 1;
    for (size_t at = 0; at < paths.count && !is_well && !checks->triage.is_late; at += size)
        if (!check_together(
                checks, (string_list){paths.items + at, paths.count - at < size ? paths.count - at : size, 0},
                &are_parts_harmless, error))
            return false;
    struct triage_result result = {0};
    if (!is_well && are_parts_harmless && !checks->triage.is_late &&
        !triage_add_sequence(&checks->triage, paths, &result, error))
        return false;
    *are_harmless &= are_parts_harmless && !result.has_crashed;
    return true;
}

static bool is_due(const struct checks *checks, const char *path, enum finding finding)
{
    return !checks_has_done(checks, path) && file_exists(path) &&
           (finding != FINDING_INPUT || !file_exists(twin_of(checks, path, FINDING_CRASH)));
}

/* The newest go first. They stay on the list if their check is cut short. */
static bool check_next(struct checks *checks, enum finding finding, struct error *error)
{
    string_list *waiting = &checks->waiting[finding];
    const char *batch[BATCH];
    size_t most = finding == FINDING_INPUT && triage_takes_many(&checks->triage) ? BATCH : 1, count = 0,
           left = waiting->count;
    while (left > 0 && count < most) {
        left--;
        if (is_due(checks, waiting->items[left], finding))
            batch[count++] = waiting->items[left];
    }
    int64_t start_ms = clock_ms();
    if (count > 0 && !(finding == FINDING_INPUT
                           ? check_together(checks, (string_list){batch, count, 0}, &(bool){true}, error)
                           : check_one(checks, batch[0], finding, &(bool){true}, error)))
        return false;
    checks->spent_ms[finding] += clock_ms() - start_ms;
    checks->checked[finding] += count;
    waiting->count = checks->triage.is_late ? waiting->count : left;
    return true;
}

/* The fuzzer does not say what ran before a crash. So it runs after each input of the corpus, and then again
 * and again. */
static bool explain_next(struct checks *checks, struct error *error)
{
    struct arena *arena = arena_new();
    const char *crash = checks->unexplained.items[checks->unexplained.count - 1];
    string_list sequence = {0}, others = {0};
    strings_add_all(arena, &others, checks->unexplained);
    strings_add_all(arena, &others, checks->harmless);
    for (size_t i = 0; i < others.count && sequence.count < LONGEST_SEQUENCE; i++)
        if (file_exists(others.items[i]))
            STRINGS_ADD(arena, &sequence, others.items[i], crash);
    while (sequence.count < LONGEST_SEQUENCE)
        strings_add(arena, &sequence, crash);
    struct triage_result result = {0};
    int64_t start_ms = clock_ms();
    bool is_done = !file_exists(crash) || triage_add_sequence(&checks->triage, sequence, &result, error);
    checks->explaining_ms += clock_ms() - start_ms;
    arena_free(arena);
    if (!is_done || checks->triage.is_late)
        return is_done;
    checks->unexplained.count--;
    checks->triage.bugs.unreproduced -= result.has_crashed;
    checks->new_unreproduced -= result.has_crashed && !map_has(&checks->inherited, crash);
    return write_down(checks, crash, result.bugs, error);
}

static bool wants_minimising(const struct bug *bug)
{
    return !bug->is_minimised && !bug->is_fixed && !bug->is_unchecked && !string_equals(bug->kind, "timeout");
}

/* One that needs more than its time goes on at the next call. */
static bool minimise(struct checks *checks, int64_t end_ms, struct error *error)
{
    struct triage *triage = &checks->triage;
    int64_t start_ms = clock_ms();
    bool is_done = true;
    bugs_sort(&triage->bugs);
    LIST_EACH (bug, triage->bugs.list) {
        int64_t own_end_ms = clock_ms() + MINIMISING_MS + checks->minimising_ms / 8;
        if (is_done && wants_minimising(*bug) && clock_ms() < end_ms && !triage->is_late)
            is_done = triage_minimise(triage, *bug, own_end_ms < end_ms ? own_end_ms : end_ms, error);
    }
    checks->minimising_ms += clock_ms() - start_ms;
    return is_done;
}

static int64_t credit_ms(const struct checks *checks, int64_t spent_ms, int share)
{
    return ADVANCE_MS + (clock_ms() - checks->start_ms) / share - spent_ms;
}

static bool has_time(const struct checks *checks, int64_t end_ms)
{
    return clock_ms() < end_ms && !checks->triage.is_late;
}

static void take_new(struct checks *checks)
{
    struct triage *triage = &checks->triage;
    bool has_sanitizer = triage->find_build(triage->context, BUILD_SANITIZED) ||
                         triage->find_build(triage->context, BUILD_UNINITIALISED);
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++) {
        string_list all = checks->folder->inventory->paths[finding];
        for (size_t *at = &checks->taken[finding]; *at < all.count; ++*at)
            if (map_has(&checks->suspects, all.items[*at]))
                checks->suspects_left++;
            else if ((finding != FINDING_INPUT || has_sanitizer) && !checks_has_done(checks, all.items[*at]))
                strings_add(triage->arena, &checks->waiting[finding], all.items[*at]);
    }
}

/* Crashes go first, but a flood of them does not keep the corpus from being checked. */
static enum finding choose_next(const struct checks *checks)
{
    bool is_corpus_due = checks->waiting[FINDING_INPUT].count > 0 &&
                         checks->spent_ms[FINDING_CRASH] > CRASH_WEIGHT * checks->spent_ms[FINDING_INPUT];
    return checks->waiting[FINDING_CRASH].count == 0 || is_corpus_due ? FINDING_INPUT : FINDING_CRASH;
}

bool checks_run(struct checks *checks, int64_t end_ms, bool is_last, struct error *error)
{
    checks->triage.is_late = false;
    if (!checks->has_started && !(triage_recheck(&checks->triage, error) && read_list(checks, error)))
        return false;
    checks->has_started = true;
    take_new(checks);
    while (checks->waiting[choose_next(checks)].count > 0 && has_time(checks, end_ms))
        if (!check_next(checks, choose_next(checks), error))
            return false;
    while (checks->unexplained.count > 0 && has_time(checks, end_ms) &&
           credit_ms(checks, checks->explaining_ms, EXPLAINING_SHARE) > 0)
        if (!explain_next(checks, error))
            return false;
    int64_t left_ms = credit_ms(checks, checks->minimising_ms, MINIMISING_SHARE);
    if ((is_last || left_ms >= MINIMISING_MS / 2) &&
        !minimise(checks, is_last || clock_ms() + left_ms > end_ms ? end_ms : clock_ms() + left_ms, error))
        return false;
    while (checks->waiting[FINDING_HANG].count > 0 && checks->checked[FINDING_HANG] < MOST_HANGS &&
           has_time(checks, end_ms) &&
           credit_ms(checks, checks->spent_ms[FINDING_HANG], EXPLAINING_SHARE) > 0)
        if (!check_next(checks, FINDING_HANG, error))
            return false;
    return true;
}

bool checks_has_new_crash(const struct checks *checks)
{
    LIST_EACH (path, checks->folder->inventory->paths[FINDING_CRASH])
        if (!map_has(&checks->inherited, *path) && is_due(checks, *path, FINDING_CRASH))
            return true;
    return checks->new_unreproduced > 0;
}

static size_t count_left(const struct checks *checks, enum finding finding)
{
    return checks->waiting[finding].count + checks->folder->inventory->paths[finding].count -
           checks->taken[finding];
}

size_t checks_count_left(const struct checks *checks)
{
    return count_left(checks, FINDING_INPUT) + count_left(checks, FINDING_CRASH) + checks->suspects_left;
}

int64_t checks_backlog_ms(const struct checks *checks)
{
    int64_t backlog_ms = 0;
    for (enum finding finding = 0; finding < FINDING_HANG; finding++)
        backlog_ms += (int64_t)count_left(checks, finding) * checks->spent_ms[finding] /
                      (int64_t)(checks->checked[finding] + 1);
    int64_t waiting = 0, done = 1;
    LIST_EACH (bug, checks->triage.bugs.list) {
        waiting += wants_minimising(*bug);
        done += (*bug)->is_minimised;
    }
    return backlog_ms + waiting * checks->minimising_ms / done;
}
