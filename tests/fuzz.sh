#!/usr/bin/env bash
# The course of a campaign, with the real AFL++.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

has_inputs() {
    (($(find out/corpus -type f | wc -l) >= $1))
}

test_it_fuzzes_plain_and_then_the_frontier() {
    seeds open0
    start_campaign -i seeds --time 60s --strategy frontier --criteria mcc "$FIXTURES/hidden_label.c"
    await has_hidden_label
    await grep -E '^0:[0-9]{2}/1:00 [0-9]+ exec/s, [1-9][0-9]* edges, [1-6]/6 labels, frontier [12], 0 bugs$' told
    press_ctrl_c
    same "plain frontier" "$(summary '.rounds[0, 1].build')"
    same "true true" "$(summary '.rounds[0].covered < .rounds[1].covered, .build_seconds > 0')"
    grep -qE '^mcc +6 +6 ' said || fail "no table: $(<said)"
    contains "corpus:  $(find out/corpus -type f | wc -l) in out/corpus" said
    lacks $'\033' told
    same open0 "$(cat seeds/*)"

    fuzz -i seeds --time 1s --no-cmplog --strategy frontier --criteria mcc "$FIXTURES/hidden_label.c"
    same "frontier 0 time" "$(summary '.rounds[].build, .rounds[].labels, .ended_by')" "a second run skips the plain round"
}

test_a_short_campaign_aims_at_faults_in_code_that_it_has_reached() {
    echo 'volatile int sink; int far(int a) { return a * 3; }
          int LLVMFuzzerTestOneInput(const char *d, unsigned long n) { sink = n == 1 << 30 ? far(sink) : sink + 1; return 0; }' >aim.c
    mkdir seeds
    for i in {100..199}; do echo "$i" >"seeds/$i"; done
    fuzz -i seeds --time 1s --no-cmplog --strategy frontier aim.c
    same "boundary fault steps" "$(summary '.criteria | keys[]')"
    same "7 5" "$(jq -r '"\(.labels) \(.retired)"' out/work/builds/frontier1/labels.log)"
    contains __finecov_guard out/work/builds/frontier1/program
}

test_the_plain_strategy_measures_labels_and_has_none() {
    seeds open0
    fuzz -i seeds --time 4s --criteria mcc --strategy plain "$FIXTURES/hidden_label.c"
    same "plain true" "$(summary '.rounds[].build, .executions > 0')"
    same "TF FF" "$(covered '(.variant == "TF" or .variant == "FF")')"
    absent out/work/builds/plain/labels.log
}

test_a_terminal_gets_one_line_that_changes() {
    script -qec "stty cols 30; finecov fuzz -o out --time 4s --no-cmplog --strategy plain $FIXTURES/hidden_label.c" screen >/dev/null
    grep -qaP '\r0:0\d/0:04 [^\r\n\e]{19}\e\[K\r' screen || fail "$(cat -v screen)"
}

test_ctrl_c_reports_and_the_same_command_goes_on() {
    local options=(--no-cmplog --strategy all "$FIXTURES/every_label.c")
    seeds a33
    start_campaign -i seeds "${options[@]}"
    await has_inputs 4
    refuses 1 "another campaign is running in out" finecov fuzz -o out "${options[@]}"
    press_ctrl_c
    same "interrupt" "$(summary .ended_by)"
    contains "labels are covered" out/report/index.html
    ls out/corpus >before
    fuzz --time 1s "${options[@]}"
    same "" "$(cd out/corpus && printf '%s\n' * | comm -13 - ../../before)" "lost inputs"
}

contents() {
    for path in "$@"; do cksum <"$path"; done | sort -u
}

# While finecov is stopped, what the fuzzer finds is in the fuzzer's folder alone.
test_a_kill_loses_nothing_and_leaves_nothing() {
    local options=(--no-cmplog --timeout 100ms "$FIXTURES/fragile.c" -- -Dfork=getpid) round=out/work/rounds/1.afl/plain-1
    start_campaign "${options[@]}"
    await pgrep -f "^afl-fuzz .*$PWD/out"
    kill -STOP "$campaign"
    await compgen -G "$round/crashes/id*"
    await compgen -G "$round/queue/id:000001*"
    kill -KILL "$campaign"
    for _ in $(seq 100); do nothing_runs || sleep 0.1; done
    nothing_runs || fail "these run on: $(pgrep -af "$PWD/out")"
    # AFL++ trims its copy of a seed.
    rm $round/queue/*orig:*
    contents $round/{queue,crashes}/id* >found
    fuzz --time 1s --fuzzer-args '-E 1' "${options[@]}"
    same "" "$(contents out/{corpus,crashes}/* | comm -13 - found)" "lost inputs"
    same "ABRT crash" "$(summary '.bugs[] | .kind, (.stack[0] | split(" ")[0])')"
}

test_a_fuzzer_that_dies_is_started_again_and_then_given_up() {
    start_campaign --no-cmplog "$FIXTURES/every_label.c"
    await pkill -KILL -f "^afl-fuzz .*$PWD/out"
    await test -e out/work/rounds/1.afl/plain-1-2/fuzzer_stats
    press_ctrl_c
    contains "AFL++ stopped with status 137, and is started again" told

    refuses 1 "AFL++ keeps stopping" finecov fuzz -o out --no-cmplog --fuzzer-args '-p nonsense' "$FIXTURES/every_label.c"
    contains "Unknown -p power schedule" refused.err
    same failure "$(summary .ended_by)"
}

test_seeds_that_crash_or_hang_are_set_aside() {
    seeds '!' h ''
    fuzz -i seeds --time 1s --no-cmplog --timeout 100ms "$FIXTURES/fragile.c" -- -Dfork=getpid
    contains "seeds that crash, now in crashes/: 1" told
    contains "seeds that outlast --timeout, now in hangs/: 1" told
    contains "there is no seed to start from" told
    same true "$(summary '.executions > 0')"

    echo 'int main(int argc, char **argv) { if (argc < 2) __builtin_trap(); }' >always.c
    refuses 1 "crashes or times out on every seed" finecov fuzz -o other --no-cmplog always.c
}

test_a_program_that_ignores_its_input_is_pointed_out() {
    echo 'int main(int argc, char **argv) { return argc < 2 || argv[1][0]; }' >deaf.c
    fuzz --time 1s --no-cmplog deaf.c
    contains "no input has changed what the program does" told
    contains "put @@ among its arguments" told
}

fills_the_disk() {
    mkdir out
    mount -t tmpfs -o size=80m none out
    start_campaign --no-cmplog --strategy all "$FIXTURES/every_label.c"
    await has_inputs 2
    ls out/corpus >before
    if cat /dev/zero >out/.ballast 2>/dev/null; then fail "the disk has no end"; fi
    if wait "$campaign"; then fail "it went on"; fi
    nothing_runs || fail "the fuzzer runs on"
    grep -qE 'the disk of out is nearly full|No space left' told || fail "$(<told)"
    rm out/.ballast
    fuzz --time 1s --no-cmplog "$FIXTURES/every_label.c"
    same "" "$(cd out/corpus && printf '%s\n' * | comm -13 - ../../before)" "lost inputs"
    umount out
}

test_a_full_disk_stops_it_and_loses_nothing() {
    unshare -rm true 2>/dev/null || skip "this needs a mount namespace"
    unshare -rm "$TESTS/fuzz.sh" fills_the_disk
}

test_files_as_they_come() {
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
    ASAN_OPTIONS=detect_leaks=0 finecov fuzz -o 'a@@b/' --time 1s --no-cmplog --criteria dc harness.cc inline.c x/util.c y/util.c >/dev/null
    same "x/util.c y/util.c" "$(finecov report --json a@@b/coverage.db | jq -r '.labels[].file' | uniq | xargs)"
    finecov cover -i a@@b -o again.db -- a@@b/work/builds/search/program >/dev/null
    same "$(finecov report a@@b/coverage.db | sed 1d)" "$(finecov report again.db | sed 1d)"
}

test_needs_no_root() {
    local as_user=()
    ((EUID != 0)) || as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    cp "$(command -v finecov)" "$(command -v finecov-cc)" "$FIXTURES/two_numbers.c" .
    chmod -R a+rwX "$WORK"
    "${as_user[@]}" env -i PATH=/usr/bin:/bin ./finecov fuzz -o out --time 1s two_numbers.c >log 2>&1 || fail "$(<log)"
    same true "$(summary '.executions > 0')"
}

test_mistakes_are_explained() {
    cp "$FIXTURES/fragile.c" good.c
    echo 'int main(void) { return nothing; }' >invalid.c
    echo 'int library(int a) { return a > 0; }' >library.c
    printf '"fine"\n\nbare\n' >words.dict
    refuses 1 "missing.c does not exist" finecov fuzz -o out missing.c
    refuses 1 "there is no file or folder seeds" finecov fuzz -i seeds -o out good.c
    refuses 2 "unknown criterion 'xyz'" finecov fuzz -o out --criteria mcc,xyz good.c
    refuses 2 "only the frontier has rounds" finecov fuzz -o out --strategy all --round 1m good.c
    refuses 2 "give --round 3s or more" finecov fuzz -o out --round 1s good.c
    refuses 2 "unknown strategy" finecov fuzz -o out --strategy best good.c
    refuses 2 "unknown sanitizer 'adress'" finecov fuzz -o out --sanitize undefined,adress good.c
    refuses 2 "not a number of jobs" finecov fuzz -o out -j 0 good.c
    refuses 2 "cannot drive the fuzzer" finecov fuzz -o out --fuzzer other good.c
    refuses 2 "flags for the compiler go after --" finecov fuzz -o out good.c -DX
    refuses 1 "words.dict:3: this is not a token" finecov fuzz -o out --dict words.dict good.c
    FINECOV_CC=no-such-cc refuses 1 "cannot find the compiler no-such-cc" finecov fuzz -o out good.c
    absent out
    refuses 1 "invalid.c:1:25: error: use of undeclared identifier" finecov fuzz -o out invalid.c
    refuses 1 "neither main nor LLVMFuzzerTestOneInput" finecov fuzz -o out library.c
    FINECOV_CC=clang refuses 1 "no AFL++ instrumentation" finecov fuzz -o out --no-cmplog "$FIXTURES/two_numbers.c"
    mkdir seeds
    printf '!' >seeds/crash
    refuses 1 "is not the folder of a campaign" finecov fuzz -o seeds good.c
    refuses 1 "is not the folder of a campaign" finecov fuzz -i seeds -o new/../seeds good.c
    same 'crash !' "$(ls -A seeds) $(<seeds/crash)"
}

run_tests "$@"
