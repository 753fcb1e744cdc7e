/* libFuzzer. The instances share one folder of inputs, which each reloads. It stops at each crash. */
#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/words.h"
#include "fuzz/fuzzers/fuzzer.h"

#include <string.h>
#include <unistd.h>

/* A sanitizer's report is shorter than this. */
enum { LOG_END_BYTES = 1 << 17 };

static bool choose_toolchain(struct arena *arena, enum build_kind kind, const char *folder,
                             struct toolchain *toolchain, struct error *error)
{
    (void)folder, (void)error;
    if (build_is_fuzzed(kind)) {
        strings_add(arena, &toolchain->flags, "-fsanitize=fuzzer-no-link");
        toolchain->engine = "-fsanitize=fuzzer";
    }
    return true;
}

/* A harness that leaks on most inputs would stop it all the time. */
static bool has_found_enough_leaks(struct arena *arena, const char *artifacts)
{
    enum { MOST_LEAKS = 5 };
    string_list paths = {0};
    folder_list(arena, artifacts, &paths, &(struct error){0});
    size_t count = 0;
    LIST_EACH (path, paths)
        count += string_starts_with(path_name(*path), "leak-");
    return count >= MOST_LEAKS;
}

static bool describe(struct arena *arena, const struct fuzzing *fuzzing, const struct instance *instance,
                     struct process *process, struct error *error)
{
    const char *corpus = path_join(arena, fuzzing->folder, "corpus"),
               *artifacts = path_join(arena, fuzzing->folder, "artifacts/");
    string_list *words = &process->arguments;
    STRINGS_ADD(arena, words, instance->command.items[0], "-close_fd_mask=3", "-print_final_stats=1",
                "-print_funcs=0", string_format(arena, "-artifact_prefix=%s", artifacts),
                string_format(arena, "-timeout=%s", fuzzer_timeout_seconds(arena, fuzzing)));
    if (instance->has_failed || has_found_enough_leaks(arena, artifacts))
        strings_add(arena, words, "-detect_leaks=0");
    if (instance->random_seed)
        strings_add(arena, words, string_format(arena, "-seed=%u", (unsigned)instance->random_seed));
    if (fuzzing->dictionary)
        strings_add(arena, words, string_format(arena, "-dict=%s", fuzzing->dictionary));
    /* Finds go to the first folder, and of two equal flags the last wins. */
    STRINGS_ADD(arena, words, corpus, fuzzing->seeds);
    strings_add_all(arena, words, fuzzing->options);
    return folder_create(corpus, error) && folder_create(artifacts, error);
}

/* From lines such as "#4096 pulse cov: 12 ft: 14 corp: 3/9b exec/s: 2048". */
static struct progress read_progress(struct arena *arena, const struct fuzzing *fuzzing,
                                     const struct instance *instance)
{
    (void)fuzzing;
    const char *log = logfile_end(arena, instance->log, LOG_END_BYTES);
    uint64_t final = fuzzer_number_after(log, "stat::number_of_executed_units");
    return (struct progress){.executions = final ? final : fuzzer_number_after(log, "\n#"),
                             .per_second = fuzzer_number_after(log, " exec/s"),
                             .edges = fuzzer_number_after(log, " cov:")};
}

static void list_findings(struct arena *arena, const char *folder, enum finding finding, string_list *paths)
{
    struct error ignored;
    if (finding == FINDING_INPUT) {
        folder_list(arena, path_join(arena, folder, "corpus"), paths, &ignored);
        return;
    }
    string_list artifacts = {0};
    folder_list(arena, path_join(arena, folder, "artifacts"), &artifacts, &ignored);
    LIST_EACH (path, artifacts) {
        const char *name = path_name(*path);
        bool is_hang = string_starts_with(name, "timeout-") || string_starts_with(name, "slow-unit-");
        if (is_hang == (finding == FINDING_HANG))
            strings_add(arena, paths, *path);
    }
}

/* Before INITED it only runs what it was given, and would stop there again. An input that it had found itself
 * can fail then, after other inputs than at first. It has the same hash in its name as the artifact. */
static bool has_stopped_at_finding(struct arena *arena, const struct fuzzing *fuzzing,
                                   const struct instance *instance)
{
    const char *line = strstr(logfile_end(arena, instance->log, LOG_END_BYTES), "Test unit written to");
    const char *hash = line ? strrchr(arena_copy(arena, line, strcspn(line, "\n")), '-') : NULL;
    return hash && (file_has(instance->log, "\tINITED ") ||
                    unlink(string_format(arena, "%s/corpus/%s", fuzzing->folder, path_name(hash + 1))) == 0);
}

/* Its limits are back on, as the user has set them. Of two equal flags the last wins. */
static void describe_replay(struct arena *arena, const struct fuzzing *fuzzing, struct subject *subject)
{
    static const char *const limits[] = {
        "-rss_limit_mb=", "-malloc_limit_mb=", "-timeout=", "-detect_leaks="};
    string_list words = {0};
    strings_add_all(arena, &words, subject->program.command);
    STRINGS_ADD(arena, &words, "-rss_limit_mb=2048", "-detect_leaks=1",
                string_format(arena, "-timeout=%s", fuzzer_timeout_seconds(arena, fuzzing)));
    size_t own_timeout = words.count - 1;
    LIST_EACH (option, fuzzing->options)
        for (size_t i = 0; i < COUNT_OF(limits); i++)
            if (string_starts_with(*option, limits[i]))
                strings_add(arena, &words, *option);
    subject->program.command = words;
    subject->limits =
        words_join(arena, (string_list){words.items + own_timeout, words.count - own_timeout, 0}, " ");
    strings_add(arena, &subject->detects, "libfuzzer");
}

static const char *explain_failure(struct arena *arena, const char *log)
{
    (void)arena;
    /* The hash of no bytes. */
    if (strstr(log, "-da39a3ee5e6b4b0d3255bfef95601890afd80709"))
        return "the harness fails on the empty input, which libFuzzer always runs first\nmake it return at "
               "once when the size is 0";
    if (strstr(log, "no interesting inputs were found"))
        return "the program has no instrumentation for libFuzzer\nunset FINECOV_CC, or set it to a clang";
    return NULL;
}

const struct fuzzer fuzzer_libfuzzer = {
    .name = "libfuzzer",
    .title = "libFuzzer",
    .compiler = "clang",
    .where_to_get = "install clang and its runtime libraries (apt install clang libclang-rt-dev)",
    .seed_option = "-seed=",
    .mark = "libFuzzer: deadly signal",
    .shared_folder = "corpus",
    .longest_pause_ms = 500,
    .most_seed_bytes = 1 << 20,
    .needs_harness = true,
    .choose_toolchain = choose_toolchain,
    .describe = describe,
    .read_progress = read_progress,
    .list_findings = list_findings,
    .explain_failure = explain_failure,
    .describe_replay = describe_replay,
    .has_stopped_at_finding = has_stopped_at_finding,
};
