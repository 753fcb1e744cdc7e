#!/usr/bin/env bash
# Runs experiments with the real fuzzers.
# shellcheck source=tests/experiment_lib.sh
. "$(dirname "$0")/experiment_lib.sh"

# Notes the cores and the arguments that afl-fuzz gets.
spy_on_afl() {
    mkdir spy
    cat >spy/afl-fuzz <<END
#!/bin/sh
echo "cores \$(nproc) \$*" >>"$PWD/afl-calls"
exec $(command -v afl-fuzz) "\$@"
END
    chmod +x spy/afl-fuzz
    PATH=$PWD/spy:$PATH
}

test_arms_get_the_same_terms_and_the_same_count() {
    spy_on_afl
    mkdir 'my plans'
    cp "$FIXTURES/hidden_label.c" 'my plans/'
    # Enough of them for the frontier to come first.
    mkdir 'my plans/seeds'
    for i in {100..199}; do printf "zzzzz%s" "$i" >"my plans/seeds/$i"; done
    cat >'my plans/my.plan' <<'END'
trials = 1
time = 10s
criteria = mcc,wm
[target door]
fuzz = -i seeds hidden_*.c
bug-pattern = bug (.)
[arm plain]
strategy = plain
options = --no-cmplog
[arm frontier]
criteria = mcc
primary = labels
END
    finecov experiment run 'my plans/my.plan' -o out >said 2>told || fail "$(cat said told)"
    contains "2 of 2 trials to run, each of 10 s on 1 core: 20 s of CPU time" told
    contains "could never show a difference. Give each arm at least 3 more trials." told
    contains "no difference shown (too few trials)" said
    local seed trial=out/trials/door/frontier/1
    seed=$(query trials 'select distinct "random seed" from t')
    same 2 "$(grep -c -- "^cores 1 .* -s $seed " afl-calls)" "each has one core, and the seed that is recorded"
    same $'plain 10 0\nfrontier 10 1' "$(query trials 'select arm, cast(seconds as int), "labelled seconds" + 0 > 0 from t')"
    same 1 "$(query trials 'select count(distinct edges) from t')" "labels add no edges to the count"
    # The count has the plan's criteria, and not the arm's.
    FINECOV_MODE=measure FINECOV_CC=clang finecov-cc -O2 -fsanitize=fuzzer 'my plans/hidden_label.c' -o measured
    finecov cover -i $trial/campaign -o own.db -- ./measured >/dev/null
    same "$(finecov report --json own.db | jq '[.labels[] | select(.status == "covered")] | length')" \
        "$(query trials "select labels from t where arm = 'frontier'")"
    same true "$(jq '.curve[0][0] == 0 and .curve[-1][0] > 1000 and .curve[-1][1] == .labels' $trial/result.json)" "times of finds"
}

# No branch leads the fuzzer to the one divisor that is zero.
test_an_arm_may_have_the_search() {
    seeds zzzzzzzz
    cat >sum.c <<'END'
#include <string.h>
volatile int sink;
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    unsigned word = 0;
    memcpy(&word, data, size < 4 ? size : 4);
    sink = 100 / (word - 1234567891);
    return 0;
}
END
    printf '%s\n' 'trials = 1' 'time = 12s' '[target sum]' 'fuzz = -i seeds sum.c' '[arm searched]' 'strategy = search' \
        'options = --no-cmplog' >my.plan
    experiment run
    same "done 1" "$(query trials 'select state, "labelled seconds" + 0 > 0 from t')"
    query bug-times 'select bug from t' >found
    contains "sum.c:6" found
}

test_bugs_are_counted_by_sanitizers() {
    seeds null nullnull past over fine
    cat >my.plan <<END
trials = 1
time = 5s
[target bugs]
fuzz = -i seeds "$FIXTURES/bugs.c" -- -include "$FIXTURES/large_map.h"
[arm plain]
strategy = plain
options = --no-cmplog
END
    experiment run
    same $'SEGV in peek 0.0\nheap-buffer-overflow in peek 0.0\nsigned-integer-overflow in main 0.0' \
        "$(query bug-times 'select bug, "median seconds" from t' | sed 's/ [^ ]*bugs.c:[0-9]*//' | sort)"
    same "3 3.0 3" "$(query bugs 'select minimum, mean, maximum from t')"
    same 2 "$(wc -l <out/targets/bugs/dull-seeds)" "seeds that no trial replays"
    local report
    report=$(grep -l heap-buffer-overflow out/trials/bugs/plain/1/bugs/*/report.txt)
    "${report%/*}/reproduce" 2>again || true
    contains heap-buffer-overflow again
}

test_a_seeds_bug_counts_in_an_arm_that_is_too_slow_for_it() {
    seeds slow fine
    cat >slow.c <<'END'
#include <stdlib.h>
#include <unistd.h>
volatile int most = 0x7fffffff;
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    if (size != 4 || data[0] != 's')
        return 0;
    if (getenv("SLOW"))
        pause();
    most += 1;
    return 0;
}
END
    cat >my.plan <<'END'
trials = 1
time = 5s
[target slow]
fuzz = -i seeds --timeout 100ms slow.c
[arm plain]
strategy = plain
options = --no-cmplog --fuzzer-args '-E 10'
env = SLOW=1
END
    experiment run
    same "true 1" "$(jq '.hangs > 0' out/trials/slow/plain/1/result.json) $(query trials 'select bugs from t')"
}

test_bugs_are_counted_by_a_pattern_and_oracles_get_no_labels() {
    mkdir project
    cp "$FIXTURES/oracle.c" project/
    seeds seen last fine
    printf '\xef\xbb\xbf# valid\r\n1, 2\r\n3\r\n' >ids.txt
    # shellcheck disable=SC2016 # for the script
    echo '"$1" "$2" 2>&1 | sed s/triggered/hit/g' >"it's a monitor"
    cat >my.plan <<'END'
trials = 1
time = 5s
criteria = mcc,wm
[target itself]
fuzz = -i seeds --source project --build '$CC oracle.c -o tool' --run './tool @@'
oracle = fun: own_oracle
bug-pattern = triggered bug ([0-9]+),
bug-ids = ids.txt
[target monitored]
fuzz = -i seeds project/oracle.c
bug-command = sh "$PLAN_FOLDER/it's a monitor" "$PROGRAM" @@
bug-pattern = hit bug ([0-9]+)
[arm all]
strategy = all
prune = no
options = --no-cmplog
END
    experiment run
    same $'itself 1 3\nmonitored 1 3 4' "$(query bug-times "select target, group_concat(id, ' ') from t group by target")"
    contains "itself: bug ids that are not in bug-ids, and are not counted: 1." said
    same "hash main" "$(finecov report --json out/trials/itself/all/1/coverage.db | jq -r '[.labels[].function] | unique | join(" ")')"
    local fuzzed
    fuzzed=$(jq .labels out/targets/itself/builds/all-*/all/labels.log)
    printf 'fun: lava_get\nfun: own_oracle\n' >deny
    same "$(FINECOV_DENY=deny finecov labels --json --no-prune project/oracle.c -- -O2 | jq '.labels | length')" "$fuzzed"
    same oracle.c "$(ls project)"
}

start_experiment() {
    start_finecov experiment run my.plan -o out -j 1
}

test_resumes_and_shows_a_failed_trial_as_failed() {
    quick_plan 2
    cat >>my.plan <<END
[arm other]
fuzzer = libfuzzer
strategy = plain
options = --fuzzer-args -dict=$PWD/words
END
    start_experiment
    await test -e out/trials/door/other/2/campaign
    refuses 1 "is running already" finecov experiment run my.plan -o out
    await test -e out/trials/door/plain/2/campaign
    kill -KILL "$campaign"
    wait "$campaign" || true
    # A trial is also named when it has to wait for a core.
    same $'plain, trial 1\nother, trial 1\nother, trial 2' "$(grep -E '\[[0-9]+/[0-9]+\] ' told | grep -o '[a-z]*, trial .')" "the order of the trials"
    experiment report
    same $'plain done 1\nother failed 0\nother failed 0' "$(query trials "select arm, state, labels != '' from t where state in ('done', 'failed')")"
    same "0 2 " "$(query labels "select trials, failed, mean from t where arm = 'other'")"
    contains "door, other, trial 1 FAILED: libFuzzer keeps stopping" out/report/index.html

    cp out/trials/door/plain/1/result.json first.json
    echo '"word"' >words
    experiment run
    contains "3 of 4 trials to run" told
    contains "door, other, trial 2 was started again after 1 failure." said
    cmp first.json out/trials/door/plain/1/result.json
    same "4 2" "$(query trials "select count(*), count(distinct \"random seed\") from t where state = 'done'")"

    sed -i 's/trials = 2/trials = 3/' my.plan
    experiment status
    contains "4 of 6 trials are done; the others take 2.0 s of CPU time" said
    contains "nothing is running" said
    seeds another
    refuses 2 "my.plan:3: this target has changed" finecov experiment run my.plan -o out
    sed -i 's/time = 1s/time = 2s/' my.plan
    refuses 2 "my.plan:6: the trials of plain on door in out had other settings" finecov experiment run my.plan -o out
    cmp first.json out/trials/door/plain/1/result.json
}

test_what_fails_before_any_trial() {
    quick_plan 1
    sed -i 's/-i seeds//' my.plan
    printf '#ifdef BROKEN\n#error "this arm is broken"\n#endif\n' >>hidden_label.c
    cp my.plan good.plan
    printf '[arm broken]\nfuzzer = libfuzzer\nenv = "FINECOV_CC=clang -DBROKEN"\n' >>my.plan
    refuses 1 "error: door, broken, builds: the measure build fails" finecov experiment run my.plan -o out -j 1
    contains "this arm is broken" refused.err
    sed 's/^bug-pattern.*/&\nbug-command = awk -f missing.awk @@/' good.plan >my.plan
    refuses 1 "bug-command fails with status 2" finecov experiment run my.plan -o out -j 1
    sed -i 's/awk -f missing.awk/no-such-monitor/' my.plan
    refuses 1 "bug-command fails with status 127" finecov experiment run my.plan -o out -j 1
    absent out/trials
}

test_a_failure_to_count_loses_no_fuzzing() {
    quick_plan 1
    local cores=$(($(nproc) > 1 ? 2 : 1)) trial=out/trials/door/plain/1
    sed -i "1a cores = $cores" my.plan
    sed -i 's/^bug-pattern.*/&\nbug-command = sh monitor/' my.plan
    echo "[ -e out/trials ] && exit 2; exit 0" >monitor
    refuses 1 "1 of 1 trials have failed" finecov experiment run my.plan -o out
    same "$cores" "$(find $trial/campaign/work/rounds -name '*.log' | wc -l)" "instances"
    local start
    start=$(jq .start_ms $trial/uncounted.json)
    echo "echo bug 7" >monitor
    experiment run
    same "$start 7" "$(jq -r '[.start_ms, .bugs[].id] | join(" ")' $trial/result.json)"
}

test_trials_of_different_things_are_not_mixed() {
    quick_plan 1
    echo '#include "door.h"' >>hidden_label.c
    echo '"word"' | tee words >more-words
    touch door.h
    echo 'options = --dict words' >>my.plan
    experiment run
    experiment run
    contains "all the trials were done already" told
    echo '"other"' >>words
    refuses 2 "my.plan:6: this arm has changed" finecov experiment run my.plan -o out
    mv more-words words
    echo '/* fixed */' >door.h
    refuses 2 "my.plan:3: this target has changed" finecov experiment run my.plan -o out
    refuses 1 "has changed while the experiment runs" finecov task -o out door plain 2
    # Neither a new name for the arm nor the loss of the builds hides it.
    sed -i 's/arm plain/arm renamed/' my.plan
    rm -r out/targets
    refuses 2 "my.plan:3: this target has changed" finecov experiment run my.plan -o out
}

test_it_goes_on_when_finecov_is_installed_again() {
    quick_plan 1
    mkdir bin
    cp "$(command -v finecov)" "$(command -v finecov-cc)" bin/
    exec 3<bin/finecov
    cp --remove-destination "$(command -v finecov)" bin/
    /proc/self/fd/3 experiment run my.plan -o out >said 2>told || fail "$(<told)"
    same "done" "$(query trials 'select state from t')"
}

run_tests "$@"
