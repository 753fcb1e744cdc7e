#!/usr/bin/env bash
# FINECOV_FRONTIER.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CC=afl-clang-fast FINECOV_STRICT=1 FINECOV_CRITERIA=mcc

# Of 200 inputs, one covers TF and none TT.
measure_two_numbers() {
    cp "$TESTS/fixtures/two_numbers.c" program.c
    mkdir corpus
    for ((i = 1; i < 200; i++)); do echo "-$i $((i % 2))" >corpus/$i; done
    echo "1 0" >corpus/rare
    FINECOV_MODE=measure finecov-cc -O2 program.c -o measured
    finecov cover -i corpus -o c.db -- ./measured >/dev/null
    export FINECOV_FRONTIER=$PWD/c.db
}

kept() {
    labels_of "$1" program.c -- -O2 | xargs
}

test_criteria_that_are_not_set_come_from_the_coverage_file() {
    measure_two_numbers
    env -u FINECOV_CRITERIA FINECOV_LOG="$PWD/log" finecov-cc -O2 -c program.c
    FINECOV_CRITERIA=ror FINECOV_LOG=$PWD/log finecov-cc -O2 -c program.c
    same '[["mcc"],["mcc"],4] [null,["ror"],0]' \
        "$(jq -c '[.criteria_from_frontier, (.criteria | keys), .known]' log | paste -sd' ')"
}

test_uncovered_and_rare_labels_stay_and_the_fuzzer_sees_them() {
    measure_two_numbers
    same "TT 0 200,TF 1 200,FT 100 200,FF 99 200" \
        "$(finecov report --json c.db | jq -r '[.labels[] | "\(.variant) \(.covering_inputs) \(.site_runs)"] | join(",")')"
    same "TT TF" "$(kept .variant)"
    same "TT" "$(FINECOV_RARE=0 kept .variant)"
    same "TT TF FF" "$(FINECOV_RARE=49.5% kept .variant)"
    for level in -O0 -O2 -O3; do
        FINECOV_LOG=log finecov-cc $level program.c -o program 2>errors
        for input in "1 1" "1 0" "0 1"; do afl-showmap -q -o "map$input" -- ./program <<<"$input"; done
        same 3 "$(cksum map* | cut -d' ' -f1 | sort -u | wc -l)" "different maps at $level"
    done
    same "2 2 0" "$(jq -r '"\(.labels) \(.retired) \(.unknown)"' log | sort -u)$(<errors)"
    FINECOV_LOG=measured.log FINECOV_MODE=measure finecov-cc -O2 program.c -o measured
    same 4 "$(jq .labels measured.log)" "labels of a measuring build"
}

test_unreached_labels_can_wait() {
    printf '%s\n' 'int getchar(void);' 'int far(int c) { return c > 9; }' 'int main(void) { return getchar() == 120 ? far(1) : 0; }' >program.c
    FINECOV_MODE=measure finecov-cc -O2 program.c -o measured
    covered_by .id a ./measured >/dev/null
    export FINECOV_FRONTIER=$PWD/one.db
    same "far far main" "$(kept .function)"
    echo 'int added(int x) { return x > 9; }' >>program.c
    same "main added added" "$(FINECOV_REACHED=1 kept .function)"
}

test_new_and_edited_code_keeps_its_labels() {
    measure_two_numbers
    sed -i '1i int added(int x) { return x > 9; }' program.c
    same "added T added F main TT main TF" "$(kept .function,.variant)"
    finecov labels program.c -- -O2 >out 2>errors
    same "" "$(<errors)"
    sed -i 's/a > 0 ||/a > 1 ||/' program.c
    same "T F TT TF FT FF" "$(kept .variant 2>errors)"
    contains "warning: the frontier's coverage file knows only 0 of 6 labels" errors
}

test_the_budget_drops_the_hottest_sites_and_logs_them() {
    cat >program.c <<'END'
#include <stdio.h>
int main(void) {
    int first = getchar(), sum = 0;
    for (int i = 0; i < 100000; i++)
        sum += i == first + 1000000;
    return first == 'x' ? sum : 0;
}
END
    FINECOV_MODE=measure finecov-cc -O2 program.c -o measured
    covered_by .id a ./measured >/dev/null
    export FINECOV_FRONTIER=$PWD/one.db
    same "6 T" "$(kept .line,.variant)"
    same "5 T 6 T" "$(FINECOV_BUDGET=100 kept .line,.variant)"
    FINECOV_LOG=log finecov-cc -O2 -c program.c
    same '[1,5,1,[{"file":"program.c","function":"main","line":5,"runs":100000,"labels":1}]]' \
        "$(jq -c '[.labels, .retired, .too_hot, .hot_sites]' log)"
    finecov labels log >out
    contains "Left out because their sites run too often: 1." out
}

test_a_hang_and_equally_hot_sites_do_not_cost_every_label() {
    {
        echo 'int getchar(void); int main(void) { int c = getchar(), sum = 0; for (int i = 0; i < 1000 || c == 104; i++) {'
        for i in {1..100}; do echo "if (c == $((i + 300))) sum++;"; done
        echo '} return sum; }'
    } >program.c
    FINECOV_MODE=measure finecov-cc -O2 program.c -o measured
    printf a >calm
    printf h >hang
    finecov cover -i calm hang --timeout 100ms -o c.db -- ./measured >/dev/null
    same 1001 "$(sqlite3 c.db 'SELECT runs FROM sites WHERE line = 2')"
    same "2 3 4" "$(FINECOV_FRONTIER=$PWD/c.db kept 'select(.line > 1) | .line')"
}

test_a_bad_frontier_stops_the_build() {
    unset FINECOV_STRICT
    measure_two_numbers
    FINECOV_FRONTIER=missing.db refuses 1 "FINECOV_FRONTIER names missing.db" finecov-cc -c program.c
    FINECOV_FRONTIER=program.c refuses 1 "program.c is not a finecov coverage file" finecov-cc -c program.c
    FINECOV_FRONTIER=program.c refuses 1 "program.c is not a finecov coverage file" finecov labels program.c
    FINECOV_RARE=often refuses 2 "set it to a percentage" finecov-cc -c program.c
    FINECOV_BUDGET=101 refuses 2 "set it to a percentage" finecov-cc -c program.c
    sqlite3 c.db 'DROP TABLE labels'
    refuses 1 "c.db is damaged" finecov-cc -c program.c
    absent program.o
}

run_tests "$@"
