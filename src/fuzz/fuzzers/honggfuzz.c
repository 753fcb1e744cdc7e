/* honggfuzz 2.6 or later, with one thread for each instance. It keeps no hangs. */
#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "coverage/replay/program.h"
#include "fuzz/fuzzers/fuzzer.h"

#include <stdlib.h>
#include <string.h>

static bool choose_toolchain(struct arena *arena, enum build_kind kind, const char *folder,
                             struct toolchain *toolchain, struct error *error)
{
    (void)arena, (void)folder, (void)error;
    /* hfuzz-clang links its own main where there is none, and takes this flag as a request for that. */
    toolchain->engine = build_is_fuzzed(kind) ? "-fsanitize=fuzzer" : NULL;
    return true;
}

static const char *own_path(struct arena *arena, const struct fuzzing *fuzzing,
                            const struct instance *instance, const char *name)
{
    return string_format(arena, "%s/%s/%s", fuzzing->folder, instance->name, name);
}

static bool describe(struct arena *arena, const struct fuzzing *fuzzing, const struct instance *instance,
                     struct process *process, struct error *error)
{
    static const char *const folders[][2] = {{"--workspace", "."},
                                             {"--output", "all"},
                                             {"--covdir_new", "new"},
                                             {"--crashdir", "crashes"},
                                             {"--dynamic_input", "inbox"}};
    string_list *words = &process->arguments;
    STRINGS_ADD(arena, words, "honggfuzz", "--verbose", "--threads", "1", "--input", fuzzing->seeds,
                "--timeout", fuzzer_timeout_seconds(arena, fuzzing), "--statsfile",
                own_path(arena, fuzzing, instance, "statistics"));
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *path = own_path(arena, fuzzing, instance, folders[i][1]);
        if (!folder_create(path, error))
            return false;
        STRINGS_ADD(arena, words, folders[i][0], path);
    }
    if (fuzzing->dictionary)
        STRINGS_ADD(arena, words, "--dict", fuzzing->dictionary);
    if (!fuzzing->is_harness &&
        !program_takes_file((string_list){instance->command.items + 1, instance->command.count - 1, 0}))
        strings_add(arena, words, "--stdin_input");
    strings_add_all(arena, words, fuzzing->options);
    strings_add(arena, words, "--");
    /* After 2.6, its compiler puts these words into every program, and honggfuzz then runs that as a harness.
     */
    if (!fuzzing->is_harness &&
        file_has(instance->command.items[0], "_LIBHFUZZ_PERSISTENT_BINARY_SIGNATURE_"))
        strings_add(arena, words, "/usr/bin/env");
    strings_add_all(arena, words, program_with_input(arena, instance->command, "___FILE___"));
    return true;
}

/* In the last whole row of comma-separated values, whose first line has the headings. */
static uint64_t last_in_column(const char *table, const char *heading)
{
    const char *column = strstr(table, heading), *field = strrchr(table, '\n');
    if (!column || !field)
        return 0;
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

/* The statistics get a row for each find, and the log a summary at the end. */
static struct progress read_progress(struct arena *arena, const struct fuzzing *fuzzing,
                                     const struct instance *instance)
{
    const char *table = file_read_or_empty(arena, own_path(arena, fuzzing, instance, "statistics"));
    uint64_t final = fuzzer_number_after(logfile_end(arena, instance->log, 4096), "Summary iterations");
    return (struct progress){.executions = final ? final : last_in_column(table, "total_exec"),
                             .per_second = last_in_column(table, "exec_per_sec"),
                             .edges = last_in_column(table, "edge_cov")};
}

static void list_findings(struct arena *arena, const char *folder, enum finding finding, string_list *paths)
{
    if (finding != FINDING_HANG)
        fuzzer_list_in_instances(arena, folder, finding == FINDING_INPUT ? "new" : "crashes", paths);
}

static const char *inbox(struct arena *arena, const struct fuzzing *fuzzing, const struct instance *instance)
{
    return own_path(arena, fuzzing, instance, "inbox");
}

static const char *explain_failure(struct arena *arena, const char *log)
{
    (void)arena;
    return strstr(log, "Couldn't attach to pid")
               ? "it cannot trace the program\nallow ptrace; in Docker, add --cap-add SYS_PTRACE"
               : NULL;
}

const struct fuzzer fuzzer_honggfuzz = {
    .name = "honggfuzz",
    .title = "honggfuzz",
    .compiler = "hfuzz-clang",
    .programs = {"honggfuzz"},
    .where_to_get = "build version 2.6 or later from https://github.com/google/honggfuzz, and put honggfuzz "
                    "and hfuzz-clang on PATH",
    .length_option = "--max_file_size",
    .mark = "LIBHFUZZ_module_instrument",
    .longest_pause_ms = 500,
    .most_seed_bytes = 1 << 20,
    .choose_toolchain = choose_toolchain,
    .describe = describe,
    .read_progress = read_progress,
    .list_findings = list_findings,
    .explain_failure = explain_failure,
    .inbox = inbox,
};
