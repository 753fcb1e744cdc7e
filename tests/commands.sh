#!/usr/bin/env bash
# finecov labels, finecov instrument, and what all commands share.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

test_labels_prints_counts_and_skips() {
    cat >a.c <<'END'
volatile int port;
int f(int a, int *p) {
    port += 1;
    return (a > 0 || a < -9) && *p;
}
END
    same "file                       mcc   aor  total
a.c                          5     0      5

labels                       5     0      5
left out as infeasible       2     0      2
candidate sites              1     1      2
sites labelled          100.0%  0.0%  50.0%

skipped            sites  why
assignment-target      1  the old value of the target cannot be read a second time

Conditions that && and || may skip: 2. Evaluated even then: 1 (50.0%)." "$(finecov labels --criteria mcc,aor a.c)"
    finecov labels --list a.c >list
    contains "ror [< to <=] a == -9" list
    same '[1,["criterion","expression","file","function","id","line","predicate","status","variant"],"unknown"]' \
        "$(finecov labels --json a.c | jq -c '[.format, (.labels[2] | keys, .status)]')"
}

test_instrumented_source_is_readable_and_keeps_its_lines() {
    cat >a.c <<'END'
#include <stdio.h>
int main(int argc, char **argv) {
    if (argc > 0 || argc < -1)
        printf("%d %d\n", argc + 1, __builtin_LINE());
}
END
    for compiler in gcc clang; do
        for mode in guide measure; do
            FINECOV_CC=$compiler finecov instrument --criteria all --mode $mode a.c -o a.i
            contains "mcc TF: argc > 0 && !(argc < -1) */" a.i
            $compiler -w a.i -o program
            same "2 4" "$(./program)"
        done
    done
}

test_labels_reads_compile_commands_and_logs() {
    mkdir -p "my project/include" "my project/out"
    echo '#define LIMIT 7' >"my project/include/limit.h"
    printf '#include "limit.h"\nint f(int a) { return a < LIMIT + MORE; }\n' >"my project/a.c"
    echo 'int g() { return 1; }' >"my project/b.cpp"
    touch "my project/later.c"
    jq -n --arg folder "$PWD/my project/out" '[
        {directory: $folder, file: "../a.c", command: "gcc -I\"../include\" \"-DMORE=(1 + 1)\" -MD -Wp,-MMD,k.d --coverage -c ../a.c ../later.c"},
        {directory: $folder, file: "generated.c", command: "gcc -c generated.c"},
        {directory: $folder, file: "../a.c", arguments: ["clang", "-I../include", "-DMORE=3", "-c", "../a.c"]},
        {directory: $folder, file: "../b.cpp", command: "g++ -c ../b.cpp"}]' >compile_commands.json
    same $'a == 9\na == 10' "$(labels_of .predicate --criteria ror compile_commands.json | grep '==')"
    same "" "$(ls "my project/out")"
    finecov labels compile_commands.json >from-commands
    contains "generated.c: it does not exist" from-commands
    finecov labels --list compile_commands.json >/dev/null 2>warnings
    contains "generated.c: it does not exist" warnings
    contains "C++ files, which get no labels: 1." from-commands
    export FINECOV_LOG=$PWD/build.log
    (cd "my project/out" && finecov-cc gcc -I../include -DMORE=2 -c ../a.c && finecov-cc clang -I../include -DMORE=3 -c ../a.c &&
        finecov-cc g++ -c ../b.cpp)
    same "$(grep -E '^(labels|C\+\+)' from-commands | awk '{print $NF}')" \
        "$(finecov labels build.log | grep -E '^(labels|C\+\+)' | awk '{print $NF}')"
    echo '[{"file": 1}]' >bad.json
    refuses 1 "entry 1 of bad.json lacks" finecov labels bad.json
    echo 'not json' >>build.log
    refuses 1 "build.log:4: this is not a line of a FINECOV_LOG" finecov labels build.log
}

test_mistakes_are_explained_and_leave_nothing() {
    echo 'int f(int a) { return a > 0; }' >good.c
    echo 'int f(void) { return nothing; }' >invalid.c
    for command in labels "instrument -o out.i"; do
        read -ra words <<<"$command"
        refuses 1 "invalid.c does not compile" finecov "${words[@]}" invalid.c
        contains "invalid.c:1:22: error: use of undeclared identifier 'nothing'" refused.err
        same "" "$(<refused.out)"
        refuses 1 "missing.c does not exist" finecov "${words[@]}" missing.c
        refuses 2 "choose from fc, sc" finecov "${words[@]}" --criteria nope good.c
        FINECOV_CRITERIA=nope refuses 2 "unknown criterion 'nope' in FINECOV_CRITERIA" finecov "${words[@]}" good.c
        FINECOV_CC=no-such-cc refuses 1 "cannot find the compiler no-such-cc" finecov "${words[@]}" good.c
    done
    absent out.i
    refuses 2 "-o names the source itself" finecov instrument good.c -o ./good.c
    refuses 1 "cannot write nowhere/out.i" finecov instrument good.c -o nowhere/out.i
    refuses 1 "cannot write the result" bash -c 'finecov instrument good.c >/dev/full'
    refuses 2 "unknown command 'lables'" finecov lables
}

test_each_command_has_help_with_examples() {
    for command in $(finecov --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
        finecov "$command" --help >help
        contains "usage: finecov $command" help
        contains "examples:" help
        echo "$command" >>seen
    done
    same "fuzz search labels instrument cover report diff minimize doctor experiment" "$(xargs <seen)"
    [[ $(finecov --version) =~ ^finecov\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "no version"
}

run_tests "$@"
