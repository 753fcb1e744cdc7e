#!/usr/bin/env bash
# The default campaign: a fuzzer with the search beside it.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

# Only the search can pass this, since the number is compared after arithmetic.
write_gate() {
    cat >gate.c <<'END'
#include <string.h>
volatile int sink;
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    unsigned long number = 0;
    if (size >= 8)
        memcpy(&number, data, 6);
    if (number * 3 + 7 == 0x21646e756f66 * 3 + 7 + (unsigned long)sink)
        sink = 0;
    return 0;
}
END
    seeds "a seed.."
}

# At -j 1, the fuzzer and the search together use no more than one core.
takes_turns() {
    write_gate
    start_campaign -i seeds --fuzzer "$1" --no-cmplog gate.c
    await grep -qr '^found!' out/corpus
    await grep -E '^0:[0-9]{2}/10:00 [1-9][0-9]* exec/s, [1-9][0-9]* edges, [0-9]+/[0-9]+ labels, search [0-9]+%, 0 bugs$' told
    await "${@:2}"
    press_ctrl_c
    same "search plain true true true" "$(summary '.strategy, .rounds[].build, .rounds[0].executions > 0, .search.labels_by_search > 0,
        .cpu_seconds.fuzzer + .cpu_seconds.search < 1.1 * .rounds[0].seconds')"
    lacks "started again" told
    absent out/work/builds/plain/labels.log
}

is_paused() {
    pgrep -r T -f "$1"
}

test_afl_takes_turns_with_the_search() {
    takes_turns afl sh -c "pgrep -r T -f '^afl-fuzz .*$PWD/out' && grep -q '^found!' out/work/rounds/1.afl/finecov/queue/*"
}

test_libfuzzer_takes_turns_and_takes_up_finds() {
    takes_turns libfuzzer grep -q RELOAD out/work/rounds/1.libfuzzer.plain-1.log
    same 0 "$(summary .hangs)"
}

test_cmplog_joins_when_it_is_built() {
    write_gate
    start_campaign -i seeds -j 2 gate.c
    await pgrep -f "^afl-fuzz .*-c $PWD/out/work/builds/plain-cmplog/program"
    await test -e out/work/search/loading-2
    press_ctrl_c
    same "plain search sanitized plain-cmplog" "$(sed -n 's/^building //p' told | xargs)"
    fuzz -j 2 --time 1s gate.c
    lacks building told
    contains "round 1: AFL++ without labels and with cmplog" told
}

test_a_kill_during_a_pause_leaves_nothing() {
    write_gate
    start_campaign -i seeds --no-cmplog gate.c
    await grep -qr '^found!' out/corpus
    await is_paused "^afl-fuzz .*$PWD/out"
    kill -KILL "$campaign"
    for _ in $(seq 100); do nothing_runs || sleep 0.1; done
    nothing_runs || fail "these run on: $(pgrep -af "$PWD/out")"
    printf 'waiting' >out/work/search/found/01-0-0.crashes
    fuzz --time 1s --no-cmplog --strategy plain gate.c
    same waiting "$(cat out/crashes/*)"
}

test_time_holds_with_seeds_that_hang() {
    seeds fine h{1..40}
    for strategy in search plain; do
        rm -rf out
        fuzz -i seeds --time 10s --no-cmplog --strategy $strategy "$FIXTURES/fragile.c" -- -Dfork=getpid
        same "true true true" "$(summary '.seconds < 13, .rounds[0].executions > 0, .hangs > 1')" "$strategy: $(summary .seconds) s"
        same 40 "$(grep -rlE '^h[0-9]+$' out/hangs out/corpus | xargs -n1 basename | sort -u | wc -l)"
    done
}

test_hangs_among_many_good_seeds_leave_time_for_the_rest() {
    echo '#include <stdlib.h>
          volatile int sink; char *volatile block;
          int LLVMFuzzerTestOneInput(const char *data, size_t size) {
              while (size == 6 && data[0] * data[1] == 104 * 97 && data[2] * data[3] == 110 * 103) sink = 1;
              block = malloc(4); block[size == 1 && data[0] == 33 ? 4 : 0] = 1; free(block); return 0; }' >harness.c
    seeds '!'
    for i in {100..400}; do printf %s "$i" >"seeds/a$i"; done
    for i in {10..17}; do printf hang%s "$i" >"seeds/z$i"; done
    fuzz -i seeds --time 20s --no-cmplog harness.c
    same "true 0 true WRITE" "$(summary '.seconds < 23, .unchecked, .hangs >= 8, .bugs[].access')"
}

test_c_files_run_in_a_scratch_folder() {
    mkdir -p here/data
    echo kept | tee above here/data/table here/.hidden >here/output
    cat >here/main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void)
{
    if (!fopen("../above", "r") || !fopen("data/table", "r") || !fopen(".hidden", "r"))
        abort();
    fclose(fopen("output", "w")), fclose(fopen("new", "w")), fclose(fopen("data/new", "w"));
    return getchar() == 'x';
}
END
    cd here
    fuzz --time 1s --no-cmplog main.c
    same "0 true kept" "$(summary '.crashes, .search.executions > 0') $(<output)"
    absent new
    absent data/new
    same "" "$(find out -type l)"
}

# The harness notes each input that a sanitized or a measuring run gives it.
test_each_input_is_checked_and_measured_once() {
    cat >noting.c <<END
#include <stdio.h>
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    if ((__has_feature(address_sanitizer) || getenv("FINECOV_RECORD")) && size == 9 && data[0] == '#') {
        FILE *notes = fopen("$PWD/notes", "a");
        fprintf(notes, "%s %.9s\n", getenv("FINECOV_RECORD") ? "measured" : "checked", data);
        fclose(notes);
    }
    return size > 20;
}
END
    seeds a '#seed one' '#seed two'
    fuzz -i seeds --time 1s --no-cmplog --strategy plain noting.c
    seeds '#seed six'
    fuzz -i seeds --time 1s --no-cmplog --strategy plain noting.c
    same "one six two" "$(grep -aoP 'checked #seed \K(one|two|six)' notes | sort | xargs)"
    # The second run tries one input more, to learn whether the build is the same.
    grep -aoP 'measured #seed \K(one|two|six)' notes | sort >measured
    same "one six two" "$(uniq measured | xargs)"
    (($(wc -l <measured) <= 4)) || fail "measured: $(xargs <measured)"
}

# The search is ready before the fuzzer, so its first run comes after a wait.
test_a_wait_for_its_turn_does_not_cost_the_search_its_process() {
    echo 'volatile int sink; int LLVMFuzzerTestOneInput(const char *d, long n) { sink = n > 2 && d[0] * d[1] == 1013; return 0; }' >harness.c
    AFL_QUIET=1 afl-clang-fast -fsanitize=fuzzer harness.c -o fuzzed
    FINECOV_MODE=search finecov-cc -fsanitize=fuzzer harness.c -o searched
    fuzz --time 4s fuzzed searched
    same "true true" "$(summary '.search.executions > 10000, .search.processes < 20')" "$(summary '.search | tojson')"
}

run_tests "$@"
