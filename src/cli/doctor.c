/* finecov doctor. */
#include "base/file.h"
#include "base/process.h"
#include "base/table.h"
#include "cli/command.h"
#include "cli/doctor_trial.h"
#include "compile/unit/settings.h"

static const char *const programs[][2] = {
    {"gcc", "apt install gcc"},
    {"clang", "apt install clang"},
    {"afl-clang-fast", "apt install afl++"},
    {"afl-clang-lto", "apt install afl++"},
    {"afl-fuzz", "apt install afl++"},
    {"afl-showmap", "apt install afl++"},
    {"llvm-symbolizer", "apt install llvm"},
    {"honggfuzz", "github.com/google/honggfuzz"},
    {"symcc", "github.com/eurecom-s3/symcc"},
    {"symcc_fuzzing_helper", "github.com/eurecom-s3/symcc"},
};

static void print_programs(struct arena *arena)
{
    struct table table = {.arena = arena, .has_note = true};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const char *path = process_find(arena, programs[i][0]);
        table_start_row(&table);
        table_add(&table, "%s", programs[i][0]);
        table_add(&table, path ? "%s" : "not found (%s)", path ? path : programs[i][1]);
    }
    table_print(&table, stdout);
    putchar('\n');
}

static bool run_trials(struct arena *arena, const char *folder, string_list flags, struct error *error)
{
    static const char *const words[] = {
        [VERDICT_WORKS] = "ok", [VERDICT_SKIPPED] = "skipped", [VERDICT_FAILS] = "FAILED"};
    size_t failures = 0, fuzzers = 0;
    for (const struct trial *trial = trials; trial->name && !interrupt_is_pending(); trial++) {
        struct verdict verdict = trial_run(arena, trial, folder, flags);
        printf("%-8s %s: %s\n", words[verdict.kind], trial->name, verdict.explanation);
        fflush(stdout);
        failures += verdict.kind == VERDICT_FAILS;
        fuzzers += verdict.kind == VERDICT_WORKS && trial->is_of_fuzzer;
    }
    if (failures > 0)
        return FAIL(error,
                    "labels do not work with this compiler and these flags\nsee the lines marked FAILED");
    return fuzzers > 0 || FAIL(error, "no fuzzer can use this compiler's output\ninstall AFL++ (apt install "
                                      "afl++), and set FINECOV_CC to "
                                      "afl-clang-fast or clang");
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    struct settings settings;
    if (invocation->operands.count > 0)
        return FAIL_USAGE(error,
                          "doctor takes no files\nname the compiler in FINECOV_CC, and its flags after --");
    if (!settings_read(arena, NULL, &settings, error))
        return false;
    print_programs(arena);
    interrupt_catch();
    const char *folder = folder_temporary(arena, error);
    if (!folder)
        return false;
    bool is_well = run_trials(arena, folder, invocation->rest, error);
    folder_remove(folder);
    return is_well;
}

const struct command command_doctor = {
    .name = "doctor",
    .summary = "test that labels reach the fuzzers, with your compiler and flags",
    .synopsis = "[-- CFLAGS]",
    .description =
        "Lists the compilers and fuzzers on PATH. Then builds a small program with and without labels, and\n"
        "checks that each fuzzer tells two inputs apart only with them, and that measuring works. It uses\n"
        "the compiler of FINECOV_CC, or else each fuzzer's usual one.",
    .examples = "  finecov doctor\n"
                "  FINECOV_CC=afl-clang-lto finecov doctor -- -O3 -fsanitize=address",
    .run = run,
};
