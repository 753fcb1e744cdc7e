/* The adapters of the fuzzers that Debian lacks. fixtures/recorded has what honggfuzz and AFL++ wrote in real
 * runs. The names in the folder of SymCC's helper are those that its source gives. */
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "fuzz/fuzzers/fuzzer.h"
#include "unit.h"

#include <string.h>
#include <unistd.h>

static struct error error;
static const char *top;

static int enter_folder(void **state)
{
    make_arena(state);
    top = folder_temporary(*state, &error);
    return top ? chdir(top) : -1;
}

static int leave_folder(void **state)
{
    folder_remove(top);
    return free_arena(state);
}

static void put(struct arena *arena, const char *path, const char *recorded)
{
    const char *text = recorded
                           ? file_read_or_empty(arena, string_format(arena, "%s/../fixtures/recorded/%s",
                                                                     path_folder(arena, __FILE__), recorded))
                           : "x";
    assert_true(text[0] && folder_create(path_folder(arena, path), &error) &&
                file_write(path, text, strlen(text), &error));
}

static const char *command_of(struct arena *arena, const struct fuzzer *fuzzer, const struct fuzzing *fuzzing,
                              const struct instance *instance)
{
    struct process process = {0};
    assert_true(fuzzer->describe(arena, fuzzing, instance, &process, &error));
    return words_join(arena, process.arguments, " ");
}

static const char *findings(struct arena *arena, const struct fuzzer *fuzzer, enum finding finding)
{
    string_list paths = {0};
    fuzzer->list_findings(arena, "round", finding, &paths);
    return words_join(arena, paths, " ");
}

#define HONGGFUZZ                                                                                     \
    "honggfuzz --verbose --threads 1 --input seeds --timeout 2 --statsfile round/one/statistics "     \
    "--workspace round/one/. "                                                                        \
    "--output round/one/all --covdir_new round/one/new --crashdir round/one/crashes --dynamic_input " \
    "round/one/inbox "

static void honggfuzz_gets_the_input_as_the_program_takes_it(void **state)
{
    struct fuzzing fuzzing = {.folder = "round", .seeds = "seeds", .timeout_ms = 1500, .is_harness = true};
    struct instance instance = {.name = "one"};
    strings_add(*state, &instance.command, "program");
    assert_string_equal(command_of(*state, &fuzzer_honggfuzz, &fuzzing, &instance), HONGGFUZZ "-- program");
    assert_true(file_is_folder(fuzzer_honggfuzz.inbox(*state, &fuzzing, &instance)));
    fuzzing.is_harness = false;
    assert_string_equal(command_of(*state, &fuzzer_honggfuzz, &fuzzing, &instance),
                        HONGGFUZZ "--stdin_input -- program");
    fuzzing.dictionary = "words";
    STRINGS_ADD(*state, &fuzzing.options, "-N", "9");
    strings_add(*state, &instance.command, "--in=@@");
    assert_string_equal(command_of(*state, &fuzzer_honggfuzz, &fuzzing, &instance),
                        HONGGFUZZ "--dict words -N 9 -- program --in=___FILE___");
}

static void honggfuzz_is_read_while_it_runs_and_after(void **state)
{
    struct fuzzing fuzzing = {.folder = "round"};
    struct instance instance = {.name = "one", .log = "./log"};
    assert_int_equal(fuzzer_honggfuzz.read_progress(*state, &fuzzing, &instance).executions, 0);
    put(*state, "round/one/statistics", "honggfuzz-statistics");
    struct progress progress = fuzzer_honggfuzz.read_progress(*state, &fuzzing, &instance);
    assert_int_equal(progress.executions, 56487);
    assert_int_equal(progress.per_second, 28243);
    assert_int_equal(progress.edges, 12);
    put(*state, instance.log, "honggfuzz-log");
    assert_int_equal(fuzzer_honggfuzz.read_progress(*state, &fuzzing, &instance).executions, 127919);

    const char *find = "round/one/new/49b31e0aadfc85cf7a203ae8f242a9fe.0000001e.honggfuzz.cov",
               *crash = "round/one/crashes/SIGSEGV.fuzz";
    put(*state, find, NULL);
    put(*state, crash, NULL);
    put(*state, "round/one/all/seed", NULL);
    put(*state, "round/one/inbox/given", NULL);
    assert_string_equal(findings(*state, &fuzzer_honggfuzz, FINDING_INPUT), find);
    assert_string_equal(findings(*state, &fuzzer_honggfuzz, FINDING_CRASH), crash);
    assert_string_equal(findings(*state, &fuzzer_honggfuzz, FINDING_HANG), "");
}

static void the_helper_of_symcc_waits_for_a_main_instance(void **state)
{
    struct fuzzing fuzzing = {
        .folder = "round", .seeds = "seeds", .extension = "", .instance_count = 1, .is_harness = true};
    struct instance instance = {.name = "one", .log = "./log", .is_first = true, .companion = "concolic"};
    strings_add(*state, &instance.command, "program");
    assert_string_equal(command_of(*state, &fuzzer_symcc, &fuzzing, &instance),
                        "afl-fuzz -i seeds -o round -M one -- program -");
    assert_int_equal(fuzzer_symcc.describe_helper(*state, &fuzzing, &instance).count, 0);
    put(*state, "round/one/fuzzer_stats", "afl-fuzzer_stats");
    assert_string_equal(words_join(*state, fuzzer_symcc.describe_helper(*state, &fuzzing, &instance), " "),
                        "symcc_fuzzing_helper -o round -a one -n symcc-one -- concolic @@");
    assert_int_equal(fuzzer_symcc.read_progress(*state, &fuzzing, &instance).executions, 535);
}

static void the_finds_of_symcc_are_listed_once(void **state)
{
    const char *find = "round/symcc-one/queue/id:000000,src:000000",
               *crash = "round/symcc-one/crashes/id:000000,src:000000";
    put(*state, find, NULL);
    put(*state, crash, NULL);
    put(*state, "round/symcc-one/stats", NULL);
    put(*state, "round/one/queue/id:000000,time:0,execs:0,orig:two.rec", NULL);
    put(*state, "round/one/queue/id:000001,sync:symcc-one,src:000000,+cov", NULL);
    assert_string_equal(findings(*state, &fuzzer_symcc, FINDING_INPUT), find);
    assert_string_equal(findings(*state, &fuzzer_symcc, FINDING_CRASH), crash);
}

#define IN_FOLDER(function) cmocka_unit_test_setup_teardown(function, enter_folder, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {IN_FOLDER(honggfuzz_gets_the_input_as_the_program_takes_it),
                                       IN_FOLDER(honggfuzz_is_read_while_it_runs_and_after),
                                       IN_FOLDER(the_helper_of_symcc_waits_for_a_main_instance),
                                       IN_FOLDER(the_finds_of_symcc_are_listed_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
