#include "cli/doctor_trial.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/process.h"
#include "compile/compiler/compiler.h"
#include "compile/unit/settings.h"
#include "coverage/replay/replay.h"

#include <stdlib.h>
#include <string.h>

/* In `a > 0 || b > 0`, the two inputs are true-true and true-false. They take the same path. */
static const char program_text[] = "#include <stddef.h>\n"
                                   "#include <stdio.h>\n"
                                   "static volatile int sink;\n"
                                   "int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);\n"
                                   "int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)\n"
                                   "{\n"
                                   "    int a, b;\n"
                                   "    if (size != 2)\n"
                                   "        return 0;\n"
                                   "    a = data[0] - '0';\n"
                                   "    b = data[1] - '0';\n"
                                   "    if (a > 0 || b > 0)\n"
                                   "        sink = 1;\n"
                                   "    return 0;\n"
                                   "}\n"
                                   "#ifndef HARNESS\n"
                                   "int main(void)\n"
                                   "{\n"
                                   "    unsigned char data[2] = {0, 0};\n"
                                   "    return LLVMFuzzerTestOneInput(data, fread(data, 1, 2, stdin));\n"
                                   "}\n"
                                   "#endif\n";
static const char *const input_texts[] = {"11", "10"};

struct bench {
    struct arena *arena;
    const char *compiler;
    string_list flags;
    const char *source, *program, *log, *corpus, *inputs[2];
    struct error error;
};

static struct verdict verdict(struct bench *bench, enum verdict_kind kind, const char *explanation)
{
    return (struct verdict){kind, string_format(bench->arena, "%s (%s)", explanation, bench->compiler)};
}

static bool run(struct bench *bench, struct process *process)
{
    int status = 0;
    process->output = process->errors = bench->log;
    if (!process_run_tool(process, PROCESS_TOOL_MS, &status, &bench->error))
        return false;
    return status == 0 ||
           FAIL(&bench->error, "%s ended with status %d: %s", path_name(process->arguments.items[0]),
                process_exit_code(status), logfile_tail(bench->arena, bench->log, 4));
}

static bool build(struct bench *bench, const char *mode, bool is_harness)
{
    struct arena *arena = bench->arena;
    struct process process = {.input = "/dev/null"};
    STRINGS_ADD(arena, &process.arguments, path_of_sibling(arena, "finecov-cc"), "-o", bench->program,
                bench->source);
    strings_add_all(arena, &process.arguments, bench->flags);
    if (is_harness)
        STRINGS_ADD(arena, &process.arguments, "-DHARNESS", "-fsanitize=fuzzer");
    STRINGS_ADD(arena, &process.environment, string_format(arena, "FINECOV_CC=%s", bench->compiler),
                string_format(arena, "FINECOV_MODE=%s", mode), "FINECOV_CRITERIA=mcc", "FINECOV_STRICT=1",
                "FINECOV_LOG", SETTINGS_LIST_VARIABLES);
    return run(bench, &process);
}

/* Sets `seen` to whatever stands for the coverage that the fuzzer has once it has run this input. */
typedef bool observer(struct bench *bench, size_t input, const char **seen);

static struct verdict compare(struct bench *bench, bool is_harness, observer *observe)
{
    bool differs[2] = {false, false};
    for (size_t has_labels = 0; has_labels < 2; has_labels++) {
        const char *first = "", *second = "";
        if (!build(bench, has_labels ? "guide" : "off", is_harness) || !observe(bench, 0, &first) ||
            !observe(bench, 1, &second))
            return verdict(bench, VERDICT_FAILS, bench->error.message);
        differs[has_labels] = !string_equals(first, second);
    }
    if (!differs[true])
        return verdict(
            bench, VERDICT_FAILS,
            "it does not see the labels; check for allow or deny lists of its own, and for sanitizers "
            "that forbid them");
    return verdict(bench, VERDICT_WORKS,
                   differs[false]
                       ? "it tells true-true from true-false with labels, and in this build also without"
                       : "it tells true-true from true-false with labels, and not without");
}

static bool observe_afl(struct bench *bench, size_t input, const char **seen)
{
    const char *map = string_format(bench->arena, "%s.map", bench->program);
    struct process process = {.input = bench->inputs[input]};
    STRINGS_ADD(bench->arena, &process.arguments, "afl-showmap", "-q", "-o", map, "--", bench->program);
    bool has_run = run(bench, &process);
    *seen = file_read_or_empty(bench->arena, map);
    return has_run;
}

/* Under whatever name, AFL++'s compilers leave the name of their shared memory in the program. */
static bool instruments_for_afl(struct bench *bench)
{
    struct text program = {.arena = bench->arena};
    static const char mark[] = "__AFL_SHM_ID";
    return file_read(bench->program, &program, &bench->error) &&
           memmem(text_string(&program), program.length, mark, sizeof mark - 1);
}

static struct verdict try_afl(struct bench *bench)
{
    if (!process_find(bench->arena, "afl-showmap"))
        return (struct verdict){VERDICT_SKIPPED, "it is not installed"};
    if (!build(bench, "off", false))
        return verdict(bench, VERDICT_FAILS, bench->error.message);
    if (!instruments_for_afl(bench))
        return verdict(bench, VERDICT_SKIPPED, "it needs one of its own compilers");
    return compare(bench, false, observe_afl);
}

/* The corpus is the first input, or both. */
static bool observe_libfuzzer(struct bench *bench, size_t input, const char **seen)
{
    struct arena *arena = bench->arena;
    struct process process = {.input = "/dev/null"};
    STRINGS_ADD(arena, &process.arguments, bench->program, "-runs=0", "-detect_leaks=0",
                string_format(arena, "-artifact_prefix=%s-", bench->program),
                input == 0 ? path_folder(arena, bench->inputs[0]) : bench->corpus);
    if (!run(bench, &process))
        return false;
    const char *features = strstr(file_read_or_empty(arena, bench->log), " ft: ");
    *seen = features ? string_format(arena, "%ld", strtol(features + strlen(" ft: "), NULL, 10)) : "";
    return true;
}

static struct verdict try_libfuzzer(struct bench *bench)
{
    if (!build(bench, "off", true))
        return verdict(bench, VERDICT_SKIPPED,
                       "-fsanitize=fuzzer does not build; it needs clang and libclang-rt-dev");
    if (instruments_for_afl(bench))
        return verdict(bench, VERDICT_SKIPPED, "this compiler links AFL++'s driver in its place");
    return compare(bench, true, observe_libfuzzer);
}

static struct verdict try_measuring(struct bench *bench)
{
    struct replay replay = {
        .command = {&bench->program, 1, 0}, .inputs = {bench->inputs, 1, 0}, .timeout_ms = 10000};
    struct coverage coverage = {0};
    if (!build(bench, "measure", false) || !replay_run(bench->arena, &replay, &coverage, &bench->error))
        return verdict(bench, VERDICT_FAILS, bench->error.message);
    /* `size != 2` is false. The label of `a > 0 || b > 0` is not asked for, since a sanitizer may forbid it.
     */
    LIST_EACH (label, coverage.labels)
        if (string_equals(label->site->expression, "size != 2") &&
            label->covering_inputs != string_equals(label->variant, "F"))
            return verdict(bench, VERDICT_FAILS, "a known input covers the wrong labels");
    return verdict(bench, VERDICT_WORKS, "a known input covers the known labels");
}

const struct trial trials[] = {
    {"AFL++", "afl-clang-fast", true, try_afl},
    {"libFuzzer", "clang", true, try_libfuzzer},
    {"measuring", "cc", false, try_measuring},
    {NULL, NULL, false, NULL},
};

static bool write_files(struct bench *bench)
{
    for (size_t i = 0; i < COUNT_OF(input_texts); i++) {
        const char *folder = string_format(bench->arena, "%s/%zu", bench->corpus, i);
        bench->inputs[i] = path_join(bench->arena, folder, "input");
        if (!folder_create(folder, &bench->error) ||
            !file_write(bench->inputs[i], input_texts[i], 2, &bench->error))
            return false;
    }
    return file_write(bench->source, program_text, sizeof program_text - 1, &bench->error);
}

struct verdict trial_run(struct arena *arena, const struct trial *trial, const char *folder,
                         string_list flags)
{
    const char *chosen = environment_value("FINECOV_CC");
    struct bench bench = {.arena = arena,
                          .compiler = chosen ? chosen : trial->usual_compiler,
                          .flags = flags,
                          .source = path_join(arena, folder, "trial.c"),
                          .program = path_join(arena, folder, "trial"),
                          .log = path_join(arena, folder, "log"),
                          .corpus = path_join(arena, folder, "corpus")};
    /* With no choice made, measuring is tried with the compiler that finecov-cc would use, if there is one.
     */
    if (!chosen && !trial->is_of_fuzzer && process_find(arena, "afl-clang-fast"))
        bench.compiler = "afl-clang-fast";
    struct compiler compiler;
    if (!compiler_named(arena, bench.compiler, (string_list){0}, &compiler, &bench.error))
        return verdict(&bench, chosen ? VERDICT_FAILS : VERDICT_SKIPPED, "the compiler is not installed");
    return write_files(&bench) ? trial->run(&bench) : verdict(&bench, VERDICT_FAILS, bench.error.message);
}
