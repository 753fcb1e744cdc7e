#!/usr/bin/env bash
# Promise 2, against the real fuzzers: the first input to cover a label gives new coverage.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_STRICT=1
SOURCE=$TESTS/fixtures/every_label.c

make_inputs() {
    mkdir inputs
    local number=100
    for text in {a,b,c,d,e,f}{3,2,4,1,0}{3,2,4,1}; do
        printf %s "$text" >"inputs/$number"
        number=$((number + 1))
    done
}

measure_inputs() {
    FINECOV_CC=afl-clang-fast FINECOV_CRITERIA=all FINECOV_MODE=measure finecov-cc -fsanitize=fuzzer "$SOURCE" -o measured
    finecov cover -i inputs -o labels.db -- ./measured @@ >/dev/null
}

# The inputs that are the first to cover a label of the criterion. The very first is new to any fuzzer.
firsts() {
    finecov report --json labels.db | jq -r --arg name "$1" '.labels[] | select(.criterion == $name) | .first_input // empty' |
        sort -u | grep -vx inputs/100
}

# These print those of the given inputs that add an edge to the inputs before them.

new_to_afl() {
    rm -rf maps
    afl-showmap -q -e -i inputs -o maps -- ./program >/dev/null
    awk -F: '!seen[$1]++ { print FILENAME }' maps/* | sed s/maps/inputs/ | sort -u | comm -12 - <(printf '%s\n' "$@")
}

edges_up_to() {
    ./program -runs=0 -print_funcs=0 -rss_limit_mb=0 -seed_inputs="$(seq -s, -f 'inputs/%g' 100 "$1")" 2>&1 | sed -n 's/.*DONE *cov: \([0-9]*\).*/\1/p'
}

new_to_libfuzzer() {
    for input in "$@"; do
        if (($(edges_up_to "${input#*/}") > $(edges_up_to $((${input#*/} - 1))))); then echo "$input"; fi
    done
}

# sees_labels FUZZER COMPILER: with SAMPLE, each criterion at one level.
sees_labels() {
    local expected levels=(-O0 -O2 -O3) seen sampled
    make_inputs
    measure_inputs
    export FINECOV_CC=$2 FINECOV_CRITERIA
    for FINECOV_CRITERIA in fc sc dc cc mcc abs aor cor ror ncc gacc boundary fault steps cases user; do
        firsts $FINECOV_CRITERIA >expected
        mapfile -t expected <expected
        [[ -s expected ]] || fail "no input is the first for a label of $FINECOV_CRITERIA"
        [[ ! ${SAMPLE:-} ]] || sampled=${levels[$(cksum <<<"$SAMPLE $FINECOV_CRITERIA" | cut -d' ' -f1) % 3]}
        for level in ${LEVELS:-${sampled:-${levels[*]}}}; do
            finecov-cc "$level" -fsanitize=fuzzer "$SOURCE" -o program
            same "$(<expected)" "$("new_to_$1" "${expected[@]}")" "$FINECOV_CRITERIA $level"
            # Functions, statements and cases are reached by edges anyway.
            [[ $FINECOV_CRITERIA != [fs]c && $FINECOV_CRITERIA != cases ]] || continue
            FINECOV_MODE=off finecov-cc "$level" -fsanitize=fuzzer "$SOURCE" -o program
            seen=$("new_to_$1" "${expected[@]}")
            [[ $seen != "$(<expected)" ]] ||
                fail "$FINECOV_CRITERIA $level: the plain build tells the inputs apart as well"
        done
    done
}

test_afl_sees_every_label() { sees_labels afl afl-clang-fast; }
test_afl_sees_every_label_that_is_set_once() { FINECOV_ONCE=1 LEVELS=-O2 sees_labels afl afl-clang-fast; }
test_libfuzzer_sees_every_label() { sees_labels libfuzzer "clang -fuse-ld=gold"; }

map_of() {
    afl-showmap -q -o map -- ./program <<<"$1"
    cat map
}

test_afl_tells_true_true_from_true_false() {
    for compiler in afl-clang-fast afl-clang-lto afl-gcc; do
        FINECOV_CC=$compiler FINECOV_MODE=off finecov-cc -O0 -w "$TESTS/fixtures/two_numbers.c" -o program
        same "$(map_of "1 1")" "$(map_of "1 0")" "$compiler without labels"
        for level in -O0 -O2 -O3; do
            FINECOV_CC=$compiler FINECOV_CRITERIA=mcc finecov-cc $level -w "$TESTS/fixtures/two_numbers.c" -o program
            [[ $(map_of "1 1") != "$(map_of "1 0")" ]] || fail "$compiler $level does not see the labels"
        done
    done
}

test_labels_are_set_once_where_afl_numbers_guards_and_else_are_branches() {
    echo '#include <stdio.h>
          int main(void) { int sum = 0; for (int i = 0; i < 4; i++) sum += getchar() == 97; return sum > 9; }' >count.c
    export FINECOV_CRITERIA=dc FINECOV_ONCE=1
    finecov-cc -O0 count.c -o program
    same "$(map_of abbb)" "$(map_of aaab)" "one hit and three"
    [[ $(map_of abbb) != "$(map_of bbbb)" ]] || fail "the label is not seen"
    for setting in FINECOV_ONCE=0 FINECOV_CC=afl-clang-lto AFL_LLVM_INSTRUMENT=CLASSIC FINECOV_CC=afl-gcc; do
        env $setting finecov-cc -O0 count.c -o program
        [[ $(map_of abbb) != "$(map_of aaab)" ]] || fail "labels are not counted with $setting"
    done
    for compiler in clang "afl-clang-fast -fsanitize=thread"; do
        FINECOV_CC=$compiler finecov-cc -S -emit-llvm count.c -o count.ll
        lacks __finecov_guard count.ll
    done
}

test_doctor_tries_each_fuzzer() {
    finecov doctor -- -O3 >out
    contains "ok       AFL++: it tells true-true from true-false with labels, and not without (afl-clang-fast)" out
    contains "ok       libFuzzer: it tells true-true from true-false with labels, and not without (clang)" out
    contains "ok       measuring" out
    FINECOV_CC=clang-19 finecov doctor >out
    contains "skipped  AFL++" out
    contains "ok       libFuzzer" out
    FINECOV_CC=gcc refuses 1 "no fuzzer can use this compiler's output" finecov doctor
    refuses 1 "labels do not work" finecov doctor -- -fno-such-flag
    contains "fno-such-flag" refused.out
    # Here the labels are built, and the fuzzer is blind to them.
    echo 'fun:LLVMFuzzerTestOneInput' >hidden
    AFL_LLVM_DENYLIST=$PWD/hidden refuses 1 "labels do not work" finecov doctor -- -O0
    contains "FAILED   AFL++: it does not see the labels" refused.out
}

run_tests "$@"
