#!/usr/bin/env bash
# Campaigns with each real fuzzer. Those that Debian lacks are skipped unless they are on PATH.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

plain_edges() {
    AFL_MAP_SIZE=100000 afl-showmap -q -e -o map -- ./plain "$1" >/dev/null
    cat map
}

# keeps_hidden_label FUZZER [CFLAGS]: it keeps an input that, without labels, has just the edges of the seed.
keeps_hidden_label() {
    seeds open0
    start_campaign -i seeds --fuzzer "$1" --strategy all --criteria mcc "$FIXTURES/hidden_label.c" -- "${@:2}"
    await has_hidden_label
    press_ctrl_c
    AFL_QUIET=1 afl-clang-fast -O2 -fsanitize=fuzzer "${@:2}" "$FIXTURES/hidden_label.c" -o plain
    same "$(plain_edges seeds/*)" "$(plain_edges "$(covered "$HIDDEN" .first_input)")" "edges"
    [[ -s map ]] || fail "no edges"
    same "$1 true true" "$(summary '.fuzzer, .executions > 0, .rounds[0].edges > 0')"
}

# Only CmpLog finds the key.
test_afl_keeps_a_label() {
    keeps_hidden_label afl
    contains "Persistent mode binary detected" out/work/rounds/1.afl.all-1.log
}

test_laf_intel_leaves_cmplog_its_comparisons() {
    AFL_LLVM_LAF_ALL=1 fuzz --strategy plain --fuzzer-args '-E 10' "$FIXTURES/hidden_label.c"
    objdump -d out/work/builds/plain/program >main.s
    objdump -d out/work/builds/plain-cmplog/program >cmplog.s
    grep -q 'call.*<__cmplog_ins_hook4>' cmplog.s || fail "CmpLog sees no comparison of 32 bits"
    grep -q 'cmp.*0x5aa5c33c' cmplog.s || fail "CmpLog's build lacks the key"
    lacks 0x5aa5c33c main.s
}

# 4.04c starts the main build under the CmpLog build's name, and 4.22a does the reverse.
test_either_build_of_afl_goes_on_to_the_one_that_was_meant() {
    printf '%s\n' '#include <unistd.h>' \
        'int main(void) { char path[999]; return write(1, path, readlink("/proc/self/exe", path, sizeof path)) < 0; }' >which.c
    fuzz --strategy plain --fuzzer-args '-E 10' which.c
    export __FINECOV_MAIN=$PWD/out/work/builds/plain/program __FINECOV_CMPLOG=$PWD/out/work/builds/plain-cmplog/program
    for started in "$__FINECOV_MAIN" "$__FINECOV_CMPLOG"; do
        for meant in "$__FINECOV_MAIN" "$__FINECOV_CMPLOG"; do
            same "$meant" "$(exec -a "$meant" "$started")"
        done
    done
}

# Only AFL++ 4.22a and later know the variable.
test_finds_of_afl_are_kept_whatever_it_would_call_them() {
    seeds open0
    AFL_SHA1_FILENAMES=1 start_campaign -i seeds --strategy all --criteria mcc "$FIXTURES/hidden_label.c"
    await has_hidden_label
    lacks AFL_SHA1_FILENAMES "/proc/$(pgrep -nf "^afl-fuzz .*$PWD/out")/environ"
    press_ctrl_c
}

test_libfuzzer_keeps_a_label() {
    keeps_hidden_label libfuzzer
}

test_honggfuzz_keeps_a_label() {
    needs honggfuzz
    keeps_hidden_label honggfuzz
}

test_a_harness_is_told_from_a_program_under_honggfuzz() {
    needs hfuzz-clang
    seeds open0
    export FINECOV_CC=hfuzz-clang FINECOV_MODE=measure
    fuzz -i seeds --time 1s --fuzzer honggfuzz --args ignored "$FIXTURES/hidden_label.c"
    contains "a harness takes no arguments" told
    finecov-cc "$FIXTURES/two_numbers.c" -o program
    contains TF <(covered_by .variant "1 0" ./program)
}

test_symcc_solves_a_label() {
    needs symcc_fuzzing_helper
    keeps_hidden_label symcc -include "$FIXTURES/large_map.h" '-DSCRAMBLE(key)=(((key) ^ (key) >> 13) * 2654435761u)'
    lacks "skipping over inline assembly" out/work/builds/all-symcc/build.log
}

# Only four keys overflow, and no branch of the program tells them from the rest.
test_symcc_solves_a_fault() {
    needs symcc_fuzzing_helper
    cat >window.c <<'END'
volatile int sink;
int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {
    unsigned key = 0;
    if (size == sizeof key)
        __builtin_memcpy(&key, data, sizeof key);
    int x = (int)((key ^ key >> 13) * 2654435761u >> 1);
    if (x < 0x5eadbe00 + 3)
        sink = x + (0x7fffffff - 0x5eadbe00);
    return 0;
}
END
    seeds 1234 abcd wxyz
    start_campaign -i seeds --fuzzer symcc --strategy all --criteria fault --no-cmplog window.c
    await has_overflowed
    press_ctrl_c
}

has_overflowed() {
    [[ $(covered '.line == 8') == overflow ]]
}

# finds_the_token FUZZER: nothing but the dictionary leads to the crash, and the campaign goes on after it.
finds_the_token() {
    printf '\xef\xbb\xbf# Saved on Windows\r\nword = "nu\\x6cl"\r\n' >words.dict
    sed 's/^int main.*/int LLVMFuzzerTestOneInput(const char *data, size_t size)/; s/argv\[0\]/""/g
        s/fread(.*/size < 64 ? size : 63; memcpy(text, data, length);/' "$FIXTURES/bugs.c" >harness.c
    start_campaign --fuzzer "$1" --strategy plain --no-cmplog --dict words.dict "${2:-harness.c}" "${@:3}"
    await grep "new crash: SEGV in peek" told
    press_ctrl_c
    same "interrupt null" "$(summary .ended_by) $(head -c4 "out/$(summary '.bugs[] | select(.kind == "SEGV") | .input')")"
    lacks "started again" told
}

test_afl_takes_a_dictionary() {
    finds_the_token afl
}

test_libfuzzer_takes_a_dictionary_and_goes_on_after_crashes() {
    finds_the_token libfuzzer
}

test_honggfuzz_takes_a_dictionary() {
    needs honggfuzz
    finds_the_token honggfuzz
}

test_honggfuzz_runs_programs() {
    needs honggfuzz
    finds_the_token honggfuzz "$FIXTURES/bugs.c"
    rm -r out
    finds_the_token honggfuzz "$FIXTURES/bugs.c" --args @@
}

test_options_reach_the_fuzzer_which_may_end_the_campaign() {
    fuzz --fuzzer libfuzzer --fuzzer-args '-runs=1234 -seed=7' "$FIXTURES/hidden_label.c"
    same "fuzzer 1234" "$(summary '.ended_by, .executions')"
    contains "INFO: Seed: 7" out/work/rounds/1.libfuzzer.plain-1.log
}

# shares_finds FUZZER CONDITION...: one instance has labels and one has none, and the second gets the first's finds.
shares_finds() {
    seeds open0
    start_campaign -i seeds -j 2 --fuzzer "$1" --strategy all --criteria mcc "$FIXTURES/hidden_label.c"
    await has_hidden_label
    await pgrep -f "$PWD/out/work/builds/all/program"
    await pgrep -f "$PWD/out/work/builds/plain/program"
    await "${@:2}"
    press_ctrl_c
}

test_every_instance_can_have_labels() {
    start_campaign -j 2 --plain-jobs 0 --no-cmplog --strategy all "$FIXTURES/hidden_label.c"
    await test -e out/work/rounds/1.afl/all-1 -a -e out/work/rounds/1.afl/all-2
    press_ctrl_c
    absent out/work/builds/plain
    refuses 2 "give a number below that of -j" finecov fuzz -o out -j 2 --plain-jobs 2 "$FIXTURES/hidden_label.c"
}

# AFL++ notes there how much of the other's queue it has read.
test_afl_instances_share() {
    shares_finds afl test -e out/work/rounds/1.afl/plain-2/.synced/all-1 -a -e out/work/rounds/1.afl/all-1/.synced/plain-2
}

test_libfuzzer_instances_share() {
    shares_finds libfuzzer true
    for instance in all-1 plain-2; do
        contains "files found in $PWD/out/work/rounds/1.libfuzzer/corpus" out/work/rounds/1.libfuzzer.$instance.log
    done
}

test_honggfuzz_instances_share() {
    needs honggfuzz
    shares_finds honggfuzz grep "Loading dynamic input" out/work/rounds/1.honggfuzz.plain-2.log
}

test_a_missing_fuzzer_is_named_with_its_source() {
    local finecov=(env PATH=/nowhere "$(command -v finecov)" fuzz -o out "$FIXTURES/hidden_label.c" --fuzzer)
    refuses 1 "apt install afl++" "${finecov[@]}" afl
    refuses 1 "apt install clang" "${finecov[@]}" libfuzzer
    refuses 1 "github.com/google/honggfuzz" "${finecov[@]}" honggfuzz
    refuses 1 "github.com/eurecom-s3/symcc" "${finecov[@]}" symcc
    refuses 2 "would split 'a b' at the space" "${finecov[@]}" symcc --args "'a b'"
    absent out
}

test_what_libfuzzer_cannot_run() {
    refuses 1 "libFuzzer needs a harness" finecov fuzz -o out --fuzzer libfuzzer "$FIXTURES/bugs.c"
    echo 'int LLVMFuzzerTestOneInput(char *data, long size) { if (size == 0) __builtin_trap(); return 0; }' >empty.c
    refuses 1 "the harness fails on the empty input" finecov fuzz -o out --fuzzer libfuzzer empty.c
    same "failure 0" "$(summary '.ended_by, .bugs[].size')"
}

run_tests "$@"
