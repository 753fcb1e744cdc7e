/* AFL++. */
#include "base/file.h"
#include "base/path.h"
#include "fuzzers/fuzzer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static struct process describe(struct arena *arena, const struct fuzzing *fuzzing)
{
    /* With the plus, the timeout is an upper bound, and seeds that exceed it are skipped. The least is 5 ms.
     */
    struct process process = {0};
    STRINGS_ADD(arena, &process.arguments, "afl-fuzz", "-i", fuzzing->seeds, "-o", fuzzing->folder, "-V",
                string_format(arena, "%" PRId64, fuzzing->time_s), "-t",
                string_format(arena, "%" PRId64 "+", fuzzing->timeout_ms < 5 ? 5 : fuzzing->timeout_ms),
                "--");
    strings_add_all(arena, &process.arguments, fuzzing->command);
    /* The first two turn off checks that only root can satisfy. */
    STRINGS_ADD(arena, &process.environment, "AFL_SKIP_CPUFREQ=1", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
                "AFL_NO_UI=1");
    /* AFL++ refuses options of the user's own that lack these. */
    static const char *const required[][2] = {{"ASAN_OPTIONS", "abort_on_error=1:symbolize=0"},
                                              {"MSAN_OPTIONS", "exit_code=86:symbolize=0"},
                                              {"LSAN_OPTIONS", "symbolize=0"}};
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        const char *options = getenv(required[i][0]);
        if (options)
            strings_add(arena, &process.environment,
                        string_format(arena, "%s=%s:%s", required[i][0], options, required[i][1]));
    }
    if (!getenv("AFL_NO_AFFINITY"))
        strings_add(arena, &process.environment, "AFL_TRY_AFFINITY=1");
    return process;
}

/* The columns of plot_data differ between versions, so they are found by their headings. */
static uint64_t last_value(const char *table, const char *heading)
{
    const char *column = strstr(table, heading), *end = strrchr(table, '\n');
    if (!column || !end)
        return 0;
    const char *field = end;
    while (field > table && field[-1] != '\n')
        field--;
    for (const char *at = table; at < column; at++) {
        if (*at == ',') {
            field += strcspn(field, ",");
            field += *field == ',';
        }
    }
    return strtoull(field, NULL, 10);
}

static uint64_t larger_statistic(const char *statistics, const char *name, uint64_t other)
{
    const char *line = strstr(statistics, name), *colon = line ? strchr(line, ':') : NULL;
    uint64_t value = colon ? strtoull(colon + 1, NULL, 10) : 0;
    return value > other ? value : other;
}

static const char *findings(struct arena *arena, const char *folder, enum finding finding)
{
    static const char *const names[FINDING_COUNT] = {"default/queue", "default/crashes", "default/hangs"};
    return path_join(arena, folder, names[finding]);
}

/* Each file's name says how many executions there had been when it was found. */
static uint64_t count_findings(struct arena *arena, const char *folder, enum finding finding,
                               uint64_t *executions)
{
    string_list paths = {0};
    struct error ignored;
    uint64_t count = 0;
    if (!folder_list(arena, findings(arena, folder, finding), &paths, &ignored))
        return 0;
    LIST_EACH (path, paths) {
        count += string_starts_with(path_name(*path), "id");
        *executions = larger_statistic(path_name(*path), ",execs", *executions);
    }
    return count;
}

/* In the first minute, only the findings are up to date. Then plot_data is written every few seconds, and
 * fuzzer_stats at the end. */
static struct progress read_progress(struct arena *arena, const char *folder)
{
    const char *table = file_read_or_empty(arena, path_join(arena, folder, "default/plot_data"));
    const char *statistics = file_read_or_empty(arena, path_join(arena, folder, "default/fuzzer_stats"));
    struct progress progress = {
        .executions = larger_statistic(statistics, "execs_done", last_value(table, "total_execs"))};
    progress.inputs = count_findings(arena, folder, FINDING_INPUT, &progress.executions);
    progress.crashes = count_findings(arena, folder, FINDING_CRASH, &progress.executions);
    return progress;
}

static const char *explain_failure(struct arena *arena, const char *log)
{
    const char *tail = file_tail(arena, log, 12), *abort = strstr(tail, "PROGRAM ABORT : ");
    if (strstr(tail, "at least one valid input seed") || strstr(tail, "All test cases time out"))
        return "every seed crashes the program or times out\ngive -i a seed that it handles, or raise "
               "--timeout";
    if (strstr(tail, "No instrumentation detected"))
        return "the program has no AFL++ instrumentation\nunset FINECOV_CC, or set it to one of AFL++'s "
               "compilers";
    if (!abort)
        return tail;
    abort += strlen("PROGRAM ABORT : ");
    return string_format(
        arena, "%.*s\ncheck that the program runs on a seed, and any AFL_ variables that you have set",
        (int)strcspn(abort, "\n"), abort);
}

const struct fuzzer fuzzer_afl = {
    .name = "afl",
    .program = "afl-fuzz",
    .compiler = "afl-clang-fast",
    .where_to_get = "install AFL++ (apt install afl++)",
    .harness_flag = "-fsanitize=fuzzer",
    .describe = describe,
    .read_progress = read_progress,
    .findings = findings,
    .explain_failure = explain_failure,
};
