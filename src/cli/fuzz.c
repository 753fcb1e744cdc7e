#include "cli/fuzz.h"

#include "base/environment.h"
#include "base/path.h"
#include "base/words.h"
#include "cli/given_builds.h"
#include "cli/target.h"
#include "compile/compiler/compiler.h"
#include "compile/unit/settings.h"
#include "coverage/inputs/dictionary.h"
#include "fuzz/campaign/run.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/ossfuzz/series.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The options of rounds with labels ask for those. */
static bool read_strategy(const char *const *values, const struct strategy **strategy, struct error *error)
{
    const char *name = values[OPTION_STRATEGY];
    if (!name) {
        *strategy = values[OPTION_ROUND] || values[OPTION_PLAIN_JOBS] ? &strategy_frontier : strategies[0];
        return true;
    }
    for (const struct strategy *const *each = strategies; *each; each++) {
        *strategy = *each;
        if (string_equals(name, (*each)->name))
            return !(*each)->searches || !values[OPTION_PLAIN_JOBS] ||
                   FAIL_USAGE(
                       error,
                       "beside the search, no job has labels\nremove --plain-jobs, or use the strategy "
                       "frontier or all");
    }
    return FAIL_USAGE(error, "unknown strategy '%s'\nchoose search, frontier, all or plain", name);
}

static bool check_sanitizers(struct arena *arena, const char *list, struct error *error)
{
    string_list known = {0};
    STRINGS_ADD(arena, &known, "address", "undefined", "memory", "leak", "integer");
    char *rest = list ? arena_string(arena, list) : NULL;
    for (const char *name = strsep(&rest, ","); name; name = strsep(&rest, ",")) {
        if (!strings_contain(known, name))
            return FAIL_USAGE(
                error,
                "unknown sanitizer '%s'\ngive --sanitize some of address, undefined, memory, leak "
                "and integer, with commas",
                name);
    }
    return true;
}

static bool read_plain_jobs(const char *value, struct campaign *campaign, struct error *error)
{
    char *end = NULL;
    campaign->plain_jobs = value ? strtoul(value, &end, 10) : campaign->jobs / 2;
    return !value || (isdigit((unsigned char)value[0]) && !*end && campaign->plain_jobs < campaign->jobs) ||
           FAIL_USAGE(error,
                      "--plain-jobs is '%s'\ngive a number below that of -j, which is %zu, or choose "
                      "--strategy plain",
                      value, campaign->jobs);
}

static bool read_dictionaries(struct arena *arena, string_list paths, struct campaign *campaign,
                              struct error *error)
{
    if (!dictionary_read(arena, paths, &campaign->tokens, error))
        return false;
    campaign->dictionary = paths.count > 0 ? dictionary_format(arena, campaign->tokens) : NULL;
    return true;
}

static bool read_round(const struct invocation *invocation, struct campaign *campaign, struct error *error)
{
    if (!invocation->values[OPTION_ROUND])
        return true;
    if (campaign->strategy != &strategy_frontier)
        return FAIL_USAGE(error,
                          "only the frontier has rounds\nremove --round, or use the strategy frontier");
    return command_duration_ms(invocation, OPTION_ROUND, NULL, &campaign->round_ms, error) &&
           (campaign->round_ms >= LEAST_ROUND_MS ||
            FAIL_USAGE(error, "the fuzzer would hardly start in a round of %s\ngive --round %ds or more",
                       invocation->values[OPTION_ROUND], LEAST_ROUND_MS / 1000));
}

static bool check_paths(struct arena *arena, const struct campaign *campaign, struct error *error)
{
    string_list words = {0};
    strings_add(arena, &words,
                campaign->target.tree && campaign->target.program ? campaign->target.program : "");
    strings_add_all(arena, &words, campaign->target.arguments);
    LIST_EACH (word, words)
        if (campaign->fuzzer->splits_at_spaces && strpbrk(*word, " \t\n"))
            return FAIL_USAGE(error,
                              "%s would split '%s' at the space\nuse paths and arguments without spaces",
                              campaign->fuzzer->title, *word);
    return true;
}

/* The builds would find these mistakes too, but would report them as a build that fails. */
static bool check_setup(struct arena *arena, const struct campaign *campaign, struct error *error)
{
    const char *command = environment_value("FINECOV_CC");
    struct settings settings;
    struct compiler compiler;
    return settings_read(arena, campaign->criteria, &settings, error) &&
           check_sanitizers(arena, campaign->sanitizers, error) && check_paths(arena, campaign, error) &&
           fuzzer_check(arena, campaign->fuzzer, command || campaign->target.builds.count > 0, error) &&
           (!command || compiler_named(arena, command, (string_list){0}, &compiler, error));
}

bool fuzz_read(struct arena *arena, const struct invocation *invocation, struct campaign *campaign,
               struct error *error)
{
    const char *const *values = invocation->values;
    *campaign = (struct campaign){.fuzzer = fuzzers[0],
                                  .criteria = values[OPTION_CRITERIA],
                                  .sanitizers = values[OPTION_SANITIZE],
                                  .seeds = invocation->every[OPTION_INPUTS],
                                  .folder = path_without_last_slashes(arena, values[OPTION_OUTPUT]),
                                  .is_timeout_chosen = values[OPTION_TIMEOUT] != NULL,
                                  .fails_on_crash = values[OPTION_FAIL_ON_CRASH] != NULL,
                                  .fails_on_arithmetic = values[OPTION_FAIL_ON_ARITHMETIC] != NULL};
    LIST_EACH (words, invocation->every[OPTION_FUZZER_ARGUMENTS])
        words_split(arena, *words, QUOTING_SHELL, &campaign->fuzzer_options);
    if (!target_read(arena, invocation, &campaign->target, error) ||
        (values[OPTION_FUZZER] && !fuzzer_find(values[OPTION_FUZZER], &campaign->fuzzer, error)) ||
        !read_strategy(values, &campaign->strategy, error) ||
        (campaign->target.builds.count > 0 && !given_builds_sort(arena, values, campaign, error)) ||
        !command_duration_ms(invocation, OPTION_TIME, "10m", &campaign->time_ms, error) ||
        !command_duration_ms(invocation, OPTION_TIMEOUT, "1s", &campaign->timeout_ms, error) ||
        !command_jobs(values[OPTION_JOBS], 1, &campaign->jobs, error) ||
        !read_plain_jobs(values[OPTION_PLAIN_JOBS], campaign, error) ||
        !read_round(invocation, campaign, error) ||
        !read_dictionaries(arena, invocation->every[OPTION_DICTIONARY], campaign, error) ||
        !check_setup(arena, campaign, error) ||
        (campaign->fuzzer->read_options &&
         !campaign->fuzzer->read_options(arena, campaign->fuzzer_options,
                                         program_takes_file(campaign->target.arguments), &campaign->extension,
                                         error)))
        return false;
    campaign->wants_companion = campaign->target.builds.count == 0 && campaign->fuzzer->companion &&
                                (campaign->fuzzer->needs_companion || !values[OPTION_NO_CMPLOG]);
    return true;
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    struct campaign campaign;
    if (!fuzz_read(arena, invocation, &campaign, error))
        return false;
    interrupt_catch();
    if (!campaign.target.program_folder)
        return campaign_run(arena, &campaign, error);
    string_list harnesses = {0};
    LIST_EACH (names, invocation->every[OPTION_RUN])
        words_split(arena, *names, QUOTING_SHELL, &harnesses);
    return series_run(arena, &campaign, harnesses, error);
}

const struct command command_fuzz = {
    .name = "fuzz",
    .summary = "fuzz C files or a project, and report bugs and coverage",
    .synopsis = "[-i SEEDS] -o OUT [--time 10m] [OPTIONS] "
                "(FILE.c... [-- CFLAGS] | [--source DIR] --build COMMAND --run COMMAND | [--source DIR] "
                "--oss-fuzz BUILD.SH | BUILD...)",
    .description =
        "Runs a fuzzer with finecov's search beside it, and checks each input that they keep under\n"
        "AddressSanitizer. The program has either main or LLVMFuzzerTestOneInput. A project is built in\n"
        "copies, with $CC and, for a harness, $LIB_FUZZING_ENGINE. Builds that you have made yourself can\n"
        "be named instead: a fuzzer's, a search build and one with AddressSanitizer. OUT/bugs gets an input\n"
        "and a script for each bug. After Ctrl-C or a kill, the same command goes on, with the same builds.",
    .examples = "  finecov fuzz -o out --time 5m parser.c harness.c -- -Iinclude\n"
                "  finecov fuzz -i seeds -o out -j 4 --build './configure && make' --run './tool -d @@'\n"
                "  finecov fuzz -o out --time 1h --oss-fuzz ../oss-fuzz/projects/zlib/build.sh\n"
                "  finecov fuzz -i seeds -o out --args '-d @@' ./tool.afl ./tool.search ./tool.asan",
    .options = OPTION_BIT(INPUTS) | OPTION_BIT(OUTPUT) | OPTION_BIT(CRITERIA) | OPTION_BIT(TIME) |
               OPTION_BIT(TIMEOUT) | OPTION_BIT(JOBS) | OPTION_BIT(FUZZER) | OPTION_BIT(STRATEGY) |
               OPTION_BIT(ROUND) | OPTION_BIT(PLAIN_JOBS) | OPTION_BIT(ARGUMENTS) | OPTION_BIT(SOURCE) |
               OPTION_BIT(BUILD) | OPTION_BIT(OSS_FUZZ) | OPTION_BIT(RUN) | OPTION_BIT(SANITIZE) |
               OPTION_BIT(DICTIONARY) | OPTION_BIT(FUZZER_ARGUMENTS) | OPTION_BIT(NO_CMPLOG) |
               OPTION_BIT(FAIL_ON_CRASH) | OPTION_BIT(FAIL_ON_ARITHMETIC),
    .required_options = OPTION_BIT(OUTPUT),
    .run = run,
};
