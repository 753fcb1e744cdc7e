/* AFL++ with SymCC beside it. SymCC's helper runs the inputs of AFL++'s queue on a concolic build, which
 * solves for the other side of each branch, and so for each label. */
#include "base/file.h"
#include "base/path.h"
#include "fuzz/fuzzers/afl.h"
#include "label/syntax/dialect.h"

#include <inttypes.h>
#include <string.h>

static bool choose_toolchain(struct arena *arena, enum build_kind kind, const char *folder,
                             struct toolchain *toolchain, struct error *error)
{
    if (kind != BUILD_COMPANION)
        return afl_choose_toolchain(arena, kind, folder, toolchain, error);
    toolchain->compiler = "symcc";
    /* SymCC prints a warning for each `asm`, which takes as long as to print the whole function. */
    STRINGS_ADD(arena, &toolchain->flags, "-D" DIALECT_NO_ASM, "-g0");
    /* The first is for programs that the build itself runs. Without the second, C++ needs a libc++ that was
     * built with SymCC. */
    STRINGS_ADD(arena, &toolchain->environment, "SYMCC_NO_SYMBOLIC_INPUT=1", "SYMCC_REGULAR_LIBCXX=1");
    return true;
}

static string_list with_argument(struct arena *arena, const struct fuzzing *fuzzing, string_list command,
                                 const char *for_harness)
{
    string_list words = {0};
    strings_add_all(arena, &words, command);
    if (fuzzing->is_harness)
        strings_add(arena, &words, for_harness);
    return words;
}

static bool describe(struct arena *arena, const struct fuzzing *fuzzing, const struct instance *instance,
                     struct process *process, struct error *error)
{
    /* The helper counts as an instance, so that AFL++ takes in its finds. */
    struct fuzzing with_helper = *fuzzing;
    with_helper.instance_count++;
    struct instance without_cmplog = *instance;
    without_cmplog.companion = NULL;
    /* The helper repeats this command under afl-showmap, where a harness has to be told to read stdin. */
    without_cmplog.command = with_argument(arena, fuzzing, instance->command, "-");
    return afl_describe(arena, &with_helper, &without_cmplog, process, error);
}

static string_list describe_helper(struct arena *arena, const struct fuzzing *fuzzing,
                                   const struct instance *instance)
{
    string_list words = {0}, command = with_argument(arena, fuzzing, instance->command, "@@");
    const char *statistics = file_read_or_empty(
        arena, string_format(arena, "%s/%s/fuzzer_stats", fuzzing->folder, instance->name));
    if (!strstr(statistics, "command_line"))
        return words;
    /* Else afl-showmap fails on a large program. The helper takes that for a hang and drops the input, and
     * each failure leaks shared memory. */
    enum { USUAL_MAP_BYTES = 1 << 16, ROUNDING = 64 };
    uint64_t map_bytes = fuzzer_number_after(statistics, "\ntotal_edges") + ROUNDING;
    if (map_bytes > USUAL_MAP_BYTES)
        STRINGS_ADD(arena, &words, "env", string_format(arena, "AFL_MAP_SIZE=%" PRIu64, map_bytes));
    command.items[0] = instance->companion;
    STRINGS_ADD(arena, &words, "symcc_fuzzing_helper", "-o", fuzzing->folder, "-a", instance->name, "-n",
                string_format(arena, "symcc-%s", instance->name), "--");
    strings_add_all(arena, &words, command);
    return words;
}

const struct fuzzer fuzzer_symcc = {
    .name = "symcc",
    .title = "SymCC",
    .compiler = "afl-clang-fast",
    .programs = {"symcc", "symcc_fuzzing_helper", "afl-fuzz"},
    .where_to_get = "build SymCC with its QSYM back end, and its fuzzing helper, from "
                    "https://github.com/eurecom-s3/symcc; put both on PATH, and install AFL++",
    .companion = "symcc",
    .seed_option = "-s",
    .mark = "__AFL_SHM_ID",
    .shared_folder = ".",
    .longest_pause_ms = AFL_LONGEST_PAUSE_MS,
    .needs_companion = true,
    .splits_at_spaces = true,
    .most_seed_bytes = AFL_MOST_SEED_BYTES,
    .length_option = "-G",
    .read_options = afl_read_options,
    .choose_toolchain = choose_toolchain,
    .describe = describe,
    .read_progress = afl_read_progress,
    .list_findings = afl_list_findings,
    .explain_failure = afl_explain_failure,
    .describe_replay = afl_describe_replay,
    .describe_helper = describe_helper,
};
