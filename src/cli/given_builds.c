#include "cli/given_builds.h"

#include "base/file.h"
#include "base/path.h"
#include "campaign/status.h"
#include "cli/command.h"
#include "search/control.h"

static const struct fuzzer *fuzzer_of(const char *path)
{
    for (const struct fuzzer *const *fuzzer = fuzzers; *fuzzer; fuzzer++)
        if (file_has(path, (*fuzzer)->mark))
            return *fuzzer;
    return NULL;
}

/* ROLE_COUNT if it has none. */
static enum role role_of(const char *path)
{
    return file_has(path, SEARCH_MARK_START)   ? ROLE_SEARCHED
           : file_has(path, "FINECOV_RECORD=") ? ROLE_MEASURED
           : file_has(path, "__asan_init")     ? ROLE_SANITIZED
           : fuzzer_of(path)                   ? ROLE_FUZZED
                                               : ROLE_COUNT;
}

static bool assign_roles(struct arena *arena, struct target *target, struct error *error)
{
    LIST_EACH (build, target->builds) {
        enum role role = role_of(*build);
        if (role == ROLE_COUNT)
            return FAIL(
                error,
                "%s was built without a fuzzer, AddressSanitizer or finecov-cc\nbuild it with afl-clang-fast "
                "or -fsanitize=fuzzer, or give --build and let finecov do that",
                *build);
        if (target->given[role])
            return FAIL_USAGE(
                error,
                "%s and %s are builds of the same kind\ngive one of each: the fuzzer's, a search build "
                "and one with AddressSanitizer",
                target->given[role], *build);
        target->given[role] = path_absolute(arena, *build);
    }
    const char *sanitized = target->given[ROLE_SANITIZED];
    if (!target->given[ROLE_FUZZED] && sanitized && fuzzer_of(sanitized))
        target->given[ROLE_FUZZED] = sanitized;
    return target->given[ROLE_FUZZED] ||
           FAIL_USAGE(error,
                      "none of the builds is a fuzzer's\nadd one from afl-clang-fast or -fsanitize=fuzzer; "
                      "`finecov search` runs a search build alone");
}

bool given_builds_sort(struct arena *arena, const char *const *values, struct campaign *campaign,
                       struct error *error)
{
    struct target *target = &campaign->target;
    if (!campaign->strategy->searches || campaign->sanitizers || campaign->criteria)
        return FAIL_USAGE(error,
                          "%s needs builds of finecov's own\nleave it out, or give the C files or --build",
                          campaign->sanitizers ? "--sanitize"
                          : campaign->criteria ? "--criteria"
                                               : "that strategy");
    if (!assign_roles(arena, target, error))
        return false;
    const struct fuzzer *fuzzer = fuzzer_of(target->given[ROLE_FUZZED]);
    if (values[OPTION_FUZZER] && campaign->fuzzer != fuzzer)
        return FAIL_USAGE(error, "%s is a build for %s\nleave out --fuzzer", target->given[ROLE_FUZZED],
                          fuzzer->title);
    campaign->fuzzer = fuzzer;
    if (!target->given[ROLE_SEARCHED])
        status_note("warning: none of the builds is a search build, so the fuzzer works alone\n"
                    "  make one with FINECOV_MODE=search and CC=finecov-cc, and name it too");
    if (!target->given[ROLE_SANITIZED])
        status_note(
            "warning: none of the builds has AddressSanitizer, so some bugs go unseen or have no stack\n"
            "  make one with -g -fsanitize=address, and name it too");
    return true;
}
