#include "fuzz/builds/labels_check.h"

#include "base/environment.h"
#include "base/file.h"
#include "compile/unit/log_summary.h"
#include "coverage/advice/gaps.h"
#include "fuzz/output/status.h"

/* A file that was compiled several times, as libtool does, counts once. */
static struct tally read_tally(const struct variant *variant, bool warns)
{
    struct map seen = {.arena = arena_new()};
    log_entries entries = {0};
    struct error ignored;
    struct tally total = {0};
    if (file_exists(variant->label_log))
        log_summary_read_log(seen.arena, variant->label_log, &entries, &ignored);
    LIST_EACH (entry, entries) {
        if (!map_add(&seen, entry->file))
            continue;
        tally_add(&total, &entry->tally);
        if (warns && entry->fallback && !entry->is_other_language && file_exists(entry->file))
            status_note("warning: no labels in %s: %s", entry->file, entry->fallback);
    }
    string_list unmatched = warns ? log_summary_unmatched(seen.arena, entries) : (string_list){0};
    LIST_EACH (pattern, unmatched)
        status_note("warning: %s", gaps_words_for_unmatched(seen.arena, *pattern));
    arena_free(seen.arena);
    return total;
}

/* Labels that the user has asked for by name should not go missing unnoticed. */
static void warn_of_user_labels(const struct criterion_tally *user)
{
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
        if (user->skipped[skip] > 0)
            status_note("warning: %zu of your own labels %s left out: %s", user->skipped[skip],
                        user->skipped[skip] == 1 ? "is" : "are", skip_meaning(skip));
    if (user->candidates == 0 && environment_value("FINECOV_LABELS"))
        status_note(
            "warning: FINECOV_LABELS names no statement of this program; `finecov labels` checks each line");
}

bool labels_check(struct arena *arena, const struct variant *variant, struct error *error)
{
    struct tally tally = read_tally(variant, true);
    warn_of_user_labels(&tally.criteria[CRITERION_user]);
    if ((variant->kind == BUILD_MEASURING && file_has(variant->program.path, "FINECOV_RECORD=")) ||
        tally_total(&tally).labels > 0)
        return true;
    if (!variant_check_for_errors(arena, variant, error))
        return false;
    if (!file_exists(variant->label_log))
        return variant_refuse_other_compiler(error);
    return FAIL(error,
                "the program has no labels\n`finecov labels %s` says why; a library in a system header "
                "needs FINECOV_ALLOW",
                variant->label_log);
}

size_t labels_count_frontier(const struct variant *variant, size_t feasible)
{
    struct tally tally = read_tally(variant, false);
    if (tally.known < feasible / 2)
        status_note(
            "warning: the %s build has only %zu of the %zu labels that were measured, so most were not "
            "retired; have the sources changed?",
            variant->name, tally.known, feasible);
    size_t retired = tally_total(&tally).retired;
    return tally.known > retired ? tally.known - retired : 0;
}
