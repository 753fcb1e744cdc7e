/* AFL++, with CmpLog. */
#include "fuzz/fuzzers/afl.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/words.h"
#include "coverage/inputs/corpus.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Builds that only replay keep AFL++'s compiler, for its macros, but are quicker without its counters. */
static bool deny_everything(struct arena *arena, const char *folder, struct toolchain *toolchain,
                            struct error *error)
{
    static const char list[] = "fun:*\n";
    const char *path = path_join(arena, folder, "uninstrumented.txt");
    STRINGS_ADD(arena, &toolchain->environment, string_format(arena, "AFL_LLVM_DENYLIST=%s", path),
                "AFL_LLVM_ALLOWLIST", "AFL_LLVM_INSTRUMENT_FILE");
    return file_write(path, list, sizeof list - 1, error);
}

bool afl_choose_toolchain(struct arena *arena, enum build_kind kind, const char *folder,
                          struct toolchain *toolchain, struct error *error)
{
    STRINGS_ADD(arena, &toolchain->environment, "AFL_QUIET=1",
                kind == BUILD_COMPANION ? "AFL_LLVM_CMPLOG=1" : "AFL_LLVM_CMPLOG");
    /* laf-intel splits comparisons into bytes, which CmpLog does not log. */
    if (!build_is_fuzzed(kind))
        STRINGS_ADD(arena, &toolchain->environment, "AFL_LLVM_LAF_ALL", "AFL_LLVM_LAF_SPLIT_COMPARES",
                    "AFL_LLVM_LAF_SPLIT_SWITCHES", "AFL_LLVM_LAF_SPLIT_FLOATS",
                    "AFL_LLVM_LAF_TRANSFORM_COMPARES");
    toolchain->engine = !build_is_run_by_fuzzer(kind) ? NULL : "-fsanitize=fuzzer";
    return build_is_run_by_fuzzer(kind) || deny_everything(arena, folder, toolchain, error);
}

static void add_unless_set(struct arena *arena, string_list *environment, const char *name, const char *value)
{
    if (!getenv(name))
        strings_add(arena, environment, string_format(arena, "%s=%s", name, value));
}

static void describe_environment(struct arena *arena, const char *timeout_ms, string_list *environment)
{
    /* The first two turn off checks that only root can satisfy. */
    STRINGS_ADD(arena, environment, "AFL_SKIP_CPUFREQ=1", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
                "AFL_FORCE_UI=1", "AFL_NO_UI", "AFL_PIZZA_MODE");
    /* We tell its finds from its copies by their names. */
    strings_add(arena, environment, "AFL_SHA1_FILENAMES");
    /* Each round calibrates the whole corpus anew, and may be over before the usual half hour of syncing. */
    add_unless_set(arena, environment, "AFL_FAST_CAL", "1");
    add_unless_set(arena, environment, "AFL_SYNC_TIME", "1");
    add_unless_set(arena, environment, "AFL_HANG_TMOUT", timeout_ms);
    if (!getenv("AFL_NO_AFFINITY"))
        strings_add(arena, environment, "AFL_TRY_AFFINITY=1");
    /* AFL++ refuses options of the user's own that lack these. */
    static const char *const required[][2] = {{"ASAN_OPTIONS", "abort_on_error=1:symbolize=0"},
                                              {"MSAN_OPTIONS", "exit_code=86:symbolize=0"},
                                              {"LSAN_OPTIONS", "symbolize=0"}};
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        const char *options = getenv(required[i][0]);
        if (options)
            strings_add(arena, environment,
                        string_format(arena, "%s=%s:%s", required[i][0], options, required[i][1]));
    }
}

/* NULL if the option is not given. */
static const char *value_of(string_list options, const char *option)
{
    for (size_t i = 0; i < options.count; i++)
        if (string_starts_with(options.items[i], option))
            return options.items[i][2] || i + 1 == options.count ? options.items[i] + 2
                                                                 : options.items[i + 1];
    return NULL;
}

bool afl_read_options(struct arena *arena, string_list options, bool takes_file, const char **extension,
                      struct error *error)
{
    const char *file = value_of(options, "-f"), *chosen = value_of(options, "-e");
    if (file && !takes_file)
        return FAIL_USAGE(
            error,
            "AFL++'s -f cannot be used, since the search and the checks run the program at the same time\n"
            "leave it out, and let that file lead to each run's own input: ln -sf /dev/stdin %s",
            words_quote(arena, file, QUOTING_SHELL));
    chosen = file     ? corpus_extension_of(file)
             : chosen ? corpus_extension_of(string_format(arena, ".%s", chosen))
                      : "";
    *extension = chosen[0] ? chosen : NULL;
    return true;
}

/* runtime/fuzz/afl_glue.c reads these. */
static void describe_builds(struct arena *arena, const struct instance *instance, string_list *environment)
{
    if (instance->companion)
        STRINGS_ADD(arena, environment, string_format(arena, "__FINECOV_MAIN=%s", instance->command.items[0]),
                    string_format(arena, "__FINECOV_CMPLOG=%s", instance->companion));
    if (instance->plugins.count > 0)
        strings_add(arena, environment,
                    string_format(arena, "__FINECOV_PLUGINS=%s", words_join(arena, instance->plugins, "\n")));
}

bool afl_describe(struct arena *arena, const struct fuzzing *fuzzing, const struct instance *instance,
                  struct process *process, struct error *error)
{
    (void)error;
    enum { LEAST_TIMEOUT_MS = 5 };
    const char *timeout_ms = string_format(
        arena, "%" PRId64, fuzzing->timeout_ms < LEAST_TIMEOUT_MS ? LEAST_TIMEOUT_MS : fuzzing->timeout_ms);
    /* The others take finds only from the main instance, which takes them from all. */
    bool is_main = instance->is_first && fuzzing->instance_count > 1;
    string_list *words = &process->arguments;
    STRINGS_ADD(arena, words, "afl-fuzz", "-i", fuzzing->seeds, "-o", fuzzing->folder, is_main ? "-M" : "-S",
                instance->name);
    /* Without -t, AFL++ picks a far shorter limit, which is quicker, but stops at a seed that is slow. */
    if ((fuzzing->is_timeout_chosen || instance->has_failed) && !value_of(fuzzing->options, "-t"))
        STRINGS_ADD(arena, words, "-t", timeout_ms);
    if (instance->companion)
        STRINGS_ADD(arena, words, "-c", instance->companion);
    if (fuzzing->extension[0] && !value_of(fuzzing->options, "-e"))
        STRINGS_ADD(arena, words, "-e", fuzzing->extension + 1);
    if (instance->random_seed)
        STRINGS_ADD(arena, words, "-s", string_format(arena, "%" PRIu32, instance->random_seed));
    if (fuzzing->dictionary)
        STRINGS_ADD(arena, words, "-x", fuzzing->dictionary);
    strings_add_all(arena, words, fuzzing->options);
    strings_add(arena, words, "--");
    strings_add_all(arena, words, instance->command);
    describe_environment(arena, timeout_ms, &process->environment);
    describe_builds(arena, instance, &process->environment);
    /* By default it gives the program ten times the timeout to start. */
    add_unless_set(arena, &process->environment, "AFL_FORKSRV_INIT_TMOUT",
                   string_format(arena, "%" PRId64, fuzzing->startup_ms + 10 * (fuzzing->timeout_ms + 1000)));
    /* The instances would write their inputs to one file. */
    if (fuzzing->instance_count > 1)
        strings_add(arena, &process->environment, "AFL_TMPDIR");
    return true;
}

static uint64_t larger(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

/* What follows the heading on the last screen of the log, without colour codes. */
static const char *on_screen(const char *screen, const char *heading)
{
    const char *last = "";
    for (const char *at = strstr(screen, heading); at; at = strstr(at + 1, heading))
        last = at + strlen(heading);
    while (*last == '\033')
        last += strcspn(last, "m") + (strchr(last, 'm') != NULL);
    return last;
}

static uint64_t read_rounded(const char *text)
{
    char *unit = NULL;
    double number = strtod(text, &unit);
    number *= *unit == 'k' ? 1e3 : *unit == 'M' ? 1e6 : *unit == 'G' ? 1e9 : 1;
    return number > 0 && number < 1e18 ? (uint64_t)number : 0;
}

/* fuzzer_stats is written once a minute and at the end, and plot_data not at all in the first minute. Only
 * the screen is always up to date. */
struct progress afl_read_progress(struct arena *arena, const struct fuzzing *fuzzing,
                                  const struct instance *instance)
{
    enum { SCREENS_BYTES = 1 << 15 };
    const char *screen = logfile_end(arena, instance->log, SCREENS_BYTES);
    const char *statistics = file_read_or_empty(
        arena, string_format(arena, "%s/%s/fuzzer_stats", fuzzing->folder, instance->name));
    struct progress progress = {.executions = fuzzer_number_after(statistics, "\nexecs_done"),
                                .per_second = read_rounded(on_screen(screen, "exec speed : ")),
                                .edges = fuzzer_number_after(statistics, "\nedges_found")};
    if (strstr(screen, "+++ Testing aborted"))
        return progress;
    /* The second percentage is that of the whole corpus. */
    const char *density = strchr(on_screen(screen, "map density : "), '/');
    double percent = density ? strtod(density + 1, NULL) : 0;
    if (percent > 0 && percent <= 100)
        progress.edges = larger(
            progress.edges,
            (uint64_t)(percent / 100 * (double)fuzzer_number_after(statistics, "\ntotal_edges") + 0.5));
    progress.executions = larger(progress.executions, read_rounded(on_screen(screen, "total execs : ")));
    return progress;
}

void afl_list_findings(struct arena *arena, const char *folder, enum finding finding, string_list *paths)
{
    static const char *const names[FINDING_COUNT] = {"queue", "crashes", "hangs"};
    string_list all = {0};
    fuzzer_list_in_instances(arena, folder, names[finding], &all);
    LIST_EACH (path, all) {
        const char *name = path_name(*path);
        bool is_copy = finding == FINDING_INPUT && (strstr(name, ",orig:") || strstr(name, ",sync:"));
        if (string_starts_with(name, "id") && !is_copy)
            strings_add(arena, paths, *path);
    }
}

const char *afl_explain_failure(struct arena *arena, const char *log)
{
    const char *abort = strstr(log, "PROGRAM ABORT : ");
    if (strstr(log, "at least one valid input seed") || strstr(log, "All test cases time out"))
        return "every seed crashes the program or times out\ngive -i a seed that it handles, or raise "
               "--timeout";
    if (strstr(log, "results in a timeout"))
        return "a seed is slow, and is skipped unless --timeout is raised\nraise it";
    if (strstr(log, "shmget() failed"))
        return "there is no shared memory left\nlist it with `ipcs -m`, and free with `ipcrm` what dead "
               "fuzzers have left";
    if (strstr(log, "No instrumentation detected"))
        return "the program has no AFL++ instrumentation\nunset FINECOV_CC, or set it to one of AFL++'s "
               "compilers";
    if (!abort)
        return NULL;
    abort += strlen("PROGRAM ABORT : ");
    return string_format(arena, "%.*s\ncheck --fuzzer-args, and any AFL_ variables that you have set",
                         (int)strcspn(abort, "\n"), abort);
}

void afl_describe_replay(struct arena *arena, const struct fuzzing *fuzzing, struct subject *subject)
{
    (void)fuzzing;
    const char *code = getenv("AFL_CRASH_EXITCODE");
    subject->limits = code ? string_format(arena, "AFL_CRASH_EXITCODE=%s", code) : NULL;
    subject->crash_exit_code = code ? (uint8_t)strtol(code, NULL, 10) : 0;
}

const struct fuzzer fuzzer_afl = {
    .name = "afl",
    .title = "AFL++",
    .compiler = "afl-clang-fast",
    .programs = {"afl-fuzz"},
    .where_to_get = "install AFL++ (apt install afl++)",
    .companion = "cmplog",
    .glue = embedded_afl_glue,
    .most_seed_bytes = AFL_MOST_SEED_BYTES,
    .length_option = "-G",
    .seed_option = "-s",
    .mark = "__AFL_SHM_ID",
    .shared_folder = ".",
    .longest_pause_ms = AFL_LONGEST_PAUSE_MS,
    .read_options = afl_read_options,
    .choose_toolchain = afl_choose_toolchain,
    .describe = afl_describe,
    .read_progress = afl_read_progress,
    .list_findings = afl_list_findings,
    .explain_failure = afl_explain_failure,
    .describe_replay = afl_describe_replay,
};
