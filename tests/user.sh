#!/usr/bin/env bash
# The user's own labels: finecov.h and FINECOV_LABELS.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CC=clang FINECOV_STRICT=1 FINECOV_CRITERIA=user CPATH=$TESTS/../include

write_machine() {
    cat >machine.c <<'END'
#include <finecov.h>
int getchar(void);
enum state { IDLE = -1, OPEN, DONE };
int main(void) {
    enum state state = (enum state)(getchar() - '1');
    int next = getchar();
    FINECOV_VALUES(state, IDLE, DONE);
    FINECOV_LABEL(state == OPEN && next == 'x');
    return 0;
}
END
}

test_the_macros_make_no_code_and_no_warning_without_finecov() {
    write_machine
    sed 's/FINECOV_.*/(void)state, (void)next;/' machine.c >bare.c
    for compiler in "gcc -std=c89" "clang -std=c89 -Weverything" "g++ -x c++" "clang++ -x c++"; do
        $compiler -Wall -Wextra -pedantic -Werror -S -o - machine.c | grep -v '\.file' >with
        $compiler -S -o - bare.c | grep -v '\.file' >without
        same "$(<without)" "$(<with)" "$compiler"
    done
}

test_they_are_on_with_any_criteria_and_add_no_other_label() {
    write_machine
    sed 's/FINECOV_.*//' machine.c >bare.c
    for compiler in gcc clang; do
        FINECOV_CC=$compiler FINECOV_CRITERIA=fc FINECOV_MODE=measure finecov-cc machine.c -o machine
        same "entered,-1" "$(covered_by .variant 0x ./machine | paste -sd,)"
        same "entered,0,true" "$(covered_by .variant 1x ./machine | paste -sd,)"
        same "entered" "$(covered_by .variant 3x ./machine | paste -sd,)"
    done
    same "$(labels_of .line,.criterion --criteria all bare.c)" "$(labels_of .line,.criterion --criteria all machine.c | grep -v user)"
    same "state == -1,state == 0,state == 1,state == OPEN && next == 'x'" "$(labels_of .predicate machine.c | paste -sd,)"
}

test_the_frontier_keeps_them() {
    write_machine
    FINECOV_CRITERIA=fc FINECOV_MODE=measure finecov-cc machine.c -o machine
    covered_by .id 1x ./machine >/dev/null
    same "user user user user" "$(FINECOV_BUDGET=0 FINECOV_FRONTIER=one.db labels_of .criterion --criteria fc machine.c | xargs)"
}

test_those_that_could_change_the_program_are_counted() {
    cat >unsafe.c <<'END'
#include <finecov.h>
int g(void); volatile int port;
void f(int a, double d, unsigned char c) {
    FINECOV_LABEL(a++); FINECOV_LABEL(g()); FINECOV_LABEL(port); FINECOV_VALUES(a = 1, 0, 1); FINECOV_LABEL(({ a; }));
    FINECOV_LABEL(d > 1);
    FINECOV_VALUES(a, 0, a); FINECOV_VALUES(a, 1, 0); FINECOV_VALUES(a, 0, 1024);
    FINECOV_VALUES(d, 0, 1);
    FINECOV_VALUES(a, 1, 1024);
}
END
    same '1024 {"operand-type":1,"side-effects":5,"floating-point":1,"value-range":3}' \
        "$(finecov labels --json unsafe.c -- -w | jq -r '.criteria.user | "\(.labels) \(.skipped)"')"
}

write_target() {
    mkdir -p src
    cat >src/tool.c <<'END'
#include <stdio.h>
#include <string.h>
#define LIMIT 3
#define TWICE(x) (2 * (x))
int main(void) {
    char word[8] = "";
    int n = getchar() - '0', *p = n ? &n : NULL;
    if (n > 5)
        puts("large");
    else if (n > 1 &&
             n < 4)
        puts("middle");
    switch (n) {
    case 2:
        word[0] = 'a';
    }
#undef LIMIT
#define LIMIT 7
#pragma GCC unroll 2
    for (int i = 0; i < n; i++) putchar('.');

    return p && word[0];
}
END
}

test_a_file_puts_labels_before_statements() {
    write_target
    printf '%s\n' '# from an analyser' 'src/tool.c:8: p != NULL && *p == LIMIT' './tool.c:9:9: TWICE(n) == 12; // six' \
        "$PWD/src/tool.c:11: 6 / n == 2" 'tool.c:14: n' 'tool.c:20: n == LIMIT' 'tool.c:22: strlen(word) == 1' 'tool.c:22: *p == 1' \
        'ol.c:8: nonsense' 'other/tool.c:8: nonsense' >labels.txt
    gcc src/tool.c -o plain
    local cases=(0 "" 1 22 2 "15 22" 3 "8 10" 6 9 7 20) others
    others=$(labels_of .id --criteria all src/tool.c)
    export FINECOV_LABELS=$PWD/labels.txt
    for compiler in gcc clang; do
        FINECOV_CC=$compiler FINECOV_MODE=measure finecov-cc -O1 -Wall -Werror src/tool.c -o tool
        for ((i = 0; i < ${#cases[@]}; i += 2)); do
            same "${cases[i + 1]}" "$(covered_by .line "${cases[i]}" ./tool | xargs)" "input ${cases[i]}, $compiler"
            same "$(./plain <<<"${cases[i]}" || echo $?)" "$(./tool <<<"${cases[i]}" || echo $?)"
        done
    done
    same "$others" "$(labels_of 'select(.criterion != "user") | .id' --criteria all src/tool.c 2>/dev/null | grep .)" "ids of other labels"
}

test_a_line_may_be_inside_a_statement_expression() {
    printf '%s\n' 'int f(int n) {' 'return ({' 'int k = n;' 'k + 1;' '}); }' >inner.c
    echo 'sub/../inner.c:4: k == 1' >labels.txt
    same "4 k == 1" "$(FINECOV_LABELS=labels.txt labels_of .line,.predicate inner.c)"
}

test_a_label_keeps_its_id_in_either_form() {
    write_machine
    local before
    before=$(labels_of .id machine.c | tail -n 1)
    sed -i /FINECOV_/d machine.c
    echo "machine.c:7: state == OPEN && next == 'x'" >labels.txt
    same "$before" "$(FINECOV_LABELS=labels.txt labels_of .id machine.c)"
}

test_a_bad_line_is_refused_with_its_number() {
    write_target
    export FINECOV_LABELS=labels.txt
    local cases=('tool.c:8: n++ > 2' "the predicate has side effects: n++ > 2" 'tool.c:8: getchar()' "the predicate has side effects"
        'tool.c:6: n > 1' "the predicate does not compile (use of undeclared identifier 'n')" 'tool.c:8: n >' "the predicate does not compile"
        'tool.c:8: TWICE(1, 2)' "the predicate does not compile" 'tool.c:8: n > 0.5' "the user's predicate could raise a floating-point flag"
        'tool.c:8: 1)]); puts("x"); (void)sizeof("a"[!(1' "the predicate is not one expression" 'tool.c:8: (n' "the predicate is not one expression"
        'tool.c: n' "the path, the line or a colon is missing" 'tool.c:8:' "the predicate is missing" 'tool.c:0: n' "lines count from 1")
    for ((i = 0; i < ${#cases[@]}; i += 2)); do
        printf '%s\n' 'tool.c:9: n' "${cases[i]}" 'tool.c:22: n' >labels.txt
        refuses 2 "labels.txt:2: ${cases[i + 1]}" finecov labels src/tool.c
        FINECOV_CC=gcc refuses $((i < 12 ? 1 : 2)) "labels.txt:2: ${cases[i + 1]%% (*}" finecov-cc -c src/tool.c
        absent tool.o
    done
}

test_a_line_without_a_statement_is_counted_and_named() {
    write_target
    printf 'tool.c:21: n\r\ntool.c:3: 1\r\ntool.c:8:\xc2\xa0n\r\n' | iconv -f UTF-8 -t UTF-16 >labels.txt
    FINECOV_LABELS=labels.txt finecov labels --json src/tool.c >out 2>errors
    same '1 {"no-statement":2}' "$(jq -r '.criteria.user | "\(.labels) \(.skipped)"' out)"
    contains "labels.txt:1: these files have no statement at tool.c:21" errors
}

test_a_campaign_takes_absolute_paths_into_its_copies() {
    write_target
    printf '%s\n' "$PWD/src/tool.c:8: n == 4" "tool.c:21: n" >labels.txt
    AFL_NO_AFFINITY=1 FINECOV_CC='' FINECOV_LABELS=labels.txt finecov fuzz -o out --time 1s --no-cmplog --strategy all --source src \
        --build 'cc tool.c -o tool' --run ./tool >log 2>&1
    same "n == 4" "$(finecov report --json out/coverage.db | jq -r '.labels[].predicate')"
    contains "1 of your own labels is left out: FINECOV_LABELS names a line that has no statement" log
}

run_tests "$@"
