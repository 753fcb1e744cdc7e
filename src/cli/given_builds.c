#include "cli/given_builds.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/command.h"
#include "fuzz/output/status.h"
#include "search/control.h"

static const struct fuzzer *fuzzer_of(const char *path)
{
    for (const struct fuzzer *const *fuzzer = fuzzers; *fuzzer; fuzzer++)
        if (file_has(path, (*fuzzer)->mark))
            return *fuzzer;
    return NULL;
}

/* BUILD_KIND_COUNT if it has none. */
static enum build_kind kind_of(const char *path)
{
    return file_has(path, SEARCH_MARK_START)   ? BUILD_SEARCH
           : file_has(path, "FINECOV_RECORD=") ? BUILD_MEASURING
           : file_has(path, "__asan_init")     ? BUILD_SANITIZED
           : fuzzer_of(path)                   ? BUILD_PLAIN
                                               : BUILD_KIND_COUNT;
}

static bool assign_kinds(struct arena *arena, struct target *target, struct error *error)
{
    LIST_EACH (build, target->builds) {
        enum build_kind kind = kind_of(*build);
        if (kind == BUILD_KIND_COUNT)
            return FAIL(
                error,
                "%s was built without a fuzzer, AddressSanitizer or finecov-cc\nbuild it with afl-clang-fast "
                "or -fsanitize=fuzzer, or give --build and let finecov do that",
                *build);
        if (target->given[kind])
            return FAIL_USAGE(
                error,
                "%s and %s are builds of the same kind\ngive one of each: the fuzzer's, a search build "
                "and one with AddressSanitizer",
                target->given[kind], *build);
        target->given[kind] = path_absolute(arena, *build);
    }
    const char *sanitized = target->given[BUILD_SANITIZED];
    if (!target->given[BUILD_PLAIN] && sanitized && fuzzer_of(sanitized))
        target->given[BUILD_PLAIN] = sanitized;
    return target->given[BUILD_PLAIN] ||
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
    if (!assign_kinds(arena, target, error))
        return false;
    const struct fuzzer *fuzzer = fuzzer_of(target->given[BUILD_PLAIN]);
    if (values[OPTION_FUZZER] && campaign->fuzzer != fuzzer)
        return FAIL_USAGE(error, "%s is a build for %s\nleave out --fuzzer", target->given[BUILD_PLAIN],
                          fuzzer->title);
    campaign->fuzzer = fuzzer;
    if (!target->given[BUILD_SEARCH])
        status_note("warning: none of the builds is a search build, so the fuzzer works alone\n"
                    "  make one with FINECOV_MODE=search and CC=finecov-cc, and name it too");
    if (!target->given[BUILD_SANITIZED])
        status_note(
            "warning: none of the builds has AddressSanitizer, so some bugs go unseen or have no stack\n"
            "  make one with -g -fsanitize=address, and name it too");
    return true;
}
