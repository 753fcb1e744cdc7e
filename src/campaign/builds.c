#include "campaign/builds.h"

#include "base/file.h"
#include "base/path.h"
#include "cc/call.h"
#include "label/root.h"
#include "report/census.h"
#include "unit/settings.h"

#include <stdio.h>
#include <string.h>

/* Headers expand differently at each level of optimisation, so labels keep their ids only if all flags agree.
 */
static struct process describe_build(struct arena *arena, const struct campaign *campaign, const char *mode,
                                     const char *output, bool is_harness)
{
    const char *log = string_format(arena, "%s.log", output);
    struct process process = {.input = "/dev/null", .output = log, .errors = log};
    STRINGS_ADD(arena, &process.arguments, path_of_sibling(arena, "finecov-cc"), "-g", "-O2");
    strings_add_all(arena, &process.arguments, campaign->sources);
    strings_add_all(arena, &process.arguments, campaign->flags);
    STRINGS_ADD(arena, &process.arguments, "-lm", "-o", output);
    /* AFL++'s driver refers to the harness weakly, and would link without one. */
    if (is_harness)
        STRINGS_ADD(arena, &process.arguments, campaign->fuzzer->harness_flag,
                    "-Wl,-u,LLVMFuzzerTestOneInput");
    STRINGS_ADD(arena, &process.environment, string_format(arena, "FINECOV_MODE=%s", mode));
    struct call call = call_parse(arena, campaign->sources, false);
    if (call_has_input(&call, INPUT_CXX))
        strings_add(arena, &process.arguments, "-lstdc++");
    const char *root = settings_variable("FINECOV_ROOT") ? NULL : root_shared(arena, campaign->sources);
    if (root)
        strings_add(arena, &process.environment, string_format(arena, "FINECOV_ROOT=%s", root));
    if (campaign->criteria)
        strings_add(arena, &process.environment,
                    string_format(arena, "FINECOV_CRITERIA=%s", campaign->criteria));
    if (!settings_variable("FINECOV_CC"))
        strings_add(arena, &process.environment,
                    string_format(arena, "FINECOV_CC=%s", campaign->fuzzer->compiler));
    return process;
}

static bool check_build(struct arena *arena, const struct process *build, int status, struct error *error)
{
    if (status == 0)
        return true;
    if (interrupt_is_pending())
        return FAIL(error, "interrupted");
    fputs(file_read_or_empty(arena, build->errors), stderr);
    return FAIL(error,
                "the program does not build\nfix what the compiler reports above; its flags go after --");
}

/* In the words of GNU ld, gold and lld. */
static bool lacks_symbol(struct arena *arena, const char *log, const char *name)
{
    return strstr(log, string_format(arena, "undefined reference to `%s'", name)) ||
           strstr(log, string_format(arena, "undefined reference to '%s'", name)) ||
           strstr(log, string_format(arena, "undefined symbol: %s\n", name));
}

/* Only the linker knows for sure whether there is a main. This build also shows errors in the
 * sources. */
static bool build_plain(struct arena *arena, const struct campaign *campaign, struct builds *builds,
                        struct error *error)
{
    for (builds->is_harness = false;; builds->is_harness = true) {
        struct process build = describe_build(arena, campaign, "off", builds->plain, builds->is_harness);
        strings_add(arena, &build.environment, "LC_ALL=C");
        int status = 0;
        if (!process_run(&build, &status, error))
            return false;
        const char *log = file_read_or_empty(arena, build.errors);
        if (status != 0 && builds->is_harness && lacks_symbol(arena, log, "LLVMFuzzerTestOneInput"))
            return FAIL(error, "the sources define neither main nor LLVMFuzzerTestOneInput\nadd the file "
                               "that has one of them");
        if (status == 0 || builds->is_harness || !lacks_symbol(arena, log, "main"))
            return check_build(arena, &build, status, error);
    }
}

static bool check_labels(struct arena *arena, const char *log, struct error *error)
{
    census entries = {0};
    if (!census_read_log(arena, log, &entries, error))
        return false;
    size_t labels = 0;
    LIST_EACH (entry, entries) {
        labels += tally_total(&entry->tally).labels;
        if (entry->fallback)
            fprintf(stderr, "warning: no labels in %s: %s\n", entry->file, entry->fallback);
    }
    return labels > 0 || FAIL(error, "the program has no labels\n`finecov labels` says why; a library in a "
                                     "system header needs FINECOV_ALLOW");
}

bool builds_make(struct arena *arena, const struct campaign *campaign, const char *folder,
                 struct builds *builds, struct error *error)
{
    *builds = (struct builds){.fuzzed = path_join(arena, folder, "fuzzed"),
                              .measured = path_join(arena, folder, "measured"),
                              .plain = path_join(arena, folder, "plain")};
    if (!build_plain(arena, campaign, builds, error))
        return false;
    const char *mode = campaign->strategy == STRATEGY_PLAIN ? "off" : "guide",
               *log = path_join(arena, folder, "labels.log");
    struct process fuzzed = describe_build(arena, campaign, mode, builds->fuzzed, builds->is_harness);
    struct process measured =
        describe_build(arena, campaign, "measure", builds->measured, builds->is_harness);
    strings_add(arena, &measured.environment, string_format(arena, "FINECOV_LOG=%s", log));
    pid_t beside = 0;
    int measured_status = 0;
    if (!process_start(&fuzzed, &beside, error))
        return false;
    bool has_run = process_run(&measured, &measured_status, error);
    int fuzzed_status = process_wait(beside);
    return has_run && check_build(arena, &fuzzed, fuzzed_status, error) &&
           check_build(arena, &measured, measured_status, error) && check_labels(arena, log, error);
}
