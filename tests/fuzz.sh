#!/usr/bin/env bash
# finecov fuzz, with the real AFL++.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

# Tests run side by side, and AFL++ would want a core for each.
export AFL_NO_AFFINITY=1

covered() {
    finecov report --json "$1/coverage.db" | jq -r "[.labels[] | select(.status == \"covered\" and $2) | .variant] | join(\" \")"
}

test_labels_make_the_fuzzer_keep_more() {
    mkdir seeds
    printf a33 >seeds/one
    cp "$TESTS/fixtures/every_label.c" .
    finecov fuzz -i seeds -o labelled --time 4s --criteria mcc every_label.c >out 2>err
    finecov fuzz -i seeds -o plain --time 2s --criteria mcc --strategy plain every_label.c >/dev/null 2>&1
    same "TT TF FT FF" "$(covered labelled '.line == 18')"
    # The seed is true-true, and true-false takes the same path.
    [[ $(covered plain '.line == 18') == "TT "* && $(covered plain '.line == 18') != *TF* ]] || fail "plain has labels"
    [[ $(grep -m1 fuzzing: err) =~ \ of\ 4\ s,\ [1-9][0-9]*\ executions,\ ([2-9]|[0-9]{2,})\ inputs ]] || fail "no progress: $(<err)"
    grep -qE '^mcc +[0-9]+ +[0-9]+' out || fail "no table"
    contains "corpus:  $(find labelled/corpus -type f | wc -l) in labelled/corpus" out
    contains "Persistent mode binary detected" labelled/work/fuzzer.log
    same "all plain" "$(jq -r 'select(.executions > 0) | .strategy' labelled/summary.json plain/summary.json | xargs)"
    same a33 "$(cat seeds/*)"
}

finds_the_crash() {
    AFL_BENCH_UNTIL_CRASH=1 finecov fuzz -o "out put" --time 2m --timeout 100ms "$@" "$TESTS/fixtures/fragile.c" -- -Dfork=getpid >out 2>err
    same '!' "$(head -qc1 "out put"/crashes/* | tr -s '!')"
    lacks "did not happen again" out
    same "T" "$(covered "out put" '.criterion == "mcc" and .line == 17 and .variant == "T"')"
}

test_a_crash_that_needs_earlier_inputs_is_pointed_out() {
    echo 'int LLVMFuzzerTestOneInput(void) { static int runs; if (++runs == 300) __builtin_trap(); return 0; }' >state.c
    finecov fuzz -o out --time 2s state.c >summary 2>err
    contains "of the crashes did not happen again when run alone" summary
}

test_program_on_stdin() {
    finds_the_crash
    contains "to run a crash without labels: 'out put/work/plain' < FILE" out
}

test_program_with_a_file_argument() {
    finds_the_crash --args "-d 'two words' @@"
    contains "'out put/work/plain' -d 'two words' FILE" out
}

test_an_interrupt_keeps_the_results_and_the_same_command_goes_on() {
    local command=(finecov fuzz -o out "$TESTS/fixtures/every_label.c") running
    set -m
    "${command[@]}" --time 5m >first 2>&1 &
    running=$!
    for _ in $(seq 600); do
        compgen -G 'out/work/afl/default/queue/id:000003*' >/dev/null && break
        sleep 0.1
    done
    refuses 1 "another campaign is running in out" "${command[@]}" --time 1s
    kill -INT $running
    wait $running
    contains "corpus:" first
    ls out/corpus >before
    (($(wc -l <before) > 3)) || fail "nothing was kept"
    "${command[@]}" --time 1s >/dev/null 2>&1
    same "" "$(cd out/corpus && printf '%s\n' * | comm -13 - ../../before)" "lost inputs"
}

test_a_killed_campaign_takes_its_fuzzer_along() {
    finecov fuzz -o "$PWD/out" --time 5m "$TESTS/fixtures/every_label.c" >log 2>&1 &
    for _ in $(seq 600); do
        [[ -e out/work/afl/default/plot_data ]] && break
        sleep 0.1
    done
    pgrep -f "^afl-fuzz .*$PWD/out" >/dev/null || fail "no fuzzer"
    kill -KILL $!
    timeout 20 pidwait -f "^afl-fuzz .*$PWD/out" || (($? == 1)) || fail "the fuzzer runs on"
    rm -r "$TMPDIR"/finecov-*
}

test_projects_as_they_come() {
    mkdir x y
    for name in x y; do
        echo "static int ok(int a) { return a > 3; } int $name(int a) { return ok(a); }" >$name/util.c
    done
    echo 'inline int twice(int a) { return 2 * a; } int needs_inlining(int a) { return twice(a); }' >inline.c
    cat >harness.cc <<'END'
#include <string>
extern "C" int x(int);
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) { return x(std::string(data, size).size()) & 0; }
END
    ASAN_OPTIONS=detect_leaks=0 finecov fuzz -o 'a@@b/' --time 1s --criteria dc harness.cc inline.c x/util.c y/util.c >/dev/null
    same "x/util.c y/util.c" "$(finecov report --json a@@b/coverage.db | jq -r '.labels[].file' | uniq | xargs)"
    finecov cover -i a@@b -o again.db -- a@@b/work/measured @@ >/dev/null
    same "$(finecov report a@@b/coverage.db)" "$(finecov report again.db)"
}

test_needs_no_root() {
    local as_user=()
    ((EUID != 0)) || as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    cp "$(command -v finecov)" "$(command -v finecov-cc)" "$TESTS/fixtures/two_numbers.c" .
    chmod -R a+rwX "$WORK"
    "${as_user[@]}" env -i PATH=/usr/bin:/bin ./finecov fuzz -o out --time 1s two_numbers.c >log 2>&1 || fail "$(<log)"
    contains "corpus:" log
}

test_mistakes_are_explained_and_leave_nothing() {
    cp "$TESTS/fixtures/fragile.c" good.c
    echo 'int main(void) { return nothing; }' >invalid.c
    echo 'int library(int a) { return a > 0; }' >library.c
    refuses 1 "missing.c does not exist" finecov fuzz -o out missing.c
    refuses 1 "there is no file or folder seeds" finecov fuzz -i seeds -o out good.c
    refuses 2 "unknown criterion 'xyz'" finecov fuzz -o out --criteria mcc,xyz good.c
    refuses 2 "unknown strategy" finecov fuzz -o out --strategy best good.c
    refuses 2 "cannot drive the fuzzer" finecov fuzz -o out --fuzzer other good.c
    refuses 2 "flags for the compiler go after --" finecov fuzz -o out good.c -DX
    refuses 1 "the program does not build" finecov fuzz -o out invalid.c
    contains "invalid.c:1:25: error: use of undeclared identifier" refused.err
    refuses 1 "neither main nor LLVMFuzzerTestOneInput" finecov fuzz -o out library.c
    FINECOV_CC=no-such-cc refuses 1 "cannot find the compiler no-such-cc" finecov fuzz -o out good.c
    FINECOV_CC=clang refuses 1 "no AFL++ instrumentation" finecov fuzz -o out good.c
    refuses 1 "apt install afl++" env PATH=/nowhere "$(command -v finecov)" fuzz -o out good.c
    mkdir seeds
    printf '!' >seeds/crash
    refuses 1 "every seed crashes" finecov fuzz -i seeds -o out good.c
    absent out
    refuses 1 "is not the folder of a campaign" finecov fuzz -o seeds good.c
    refuses 1 "is not the folder of a campaign" finecov fuzz -i seeds -o new/../seeds good.c
    same '!' "$(<seeds/crash)"
}

run_tests "$@"
