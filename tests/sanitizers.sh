#!/usr/bin/env bash
# Promise 1 under the sanitizers that would report labels themselves. ASan and UBSan are in semantics.sh.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CRITERIA=all FINECOV_STRICT=1 FINECOV_LOG=log

# The sanitizers of these compilers cannot map their memory under every kernel's address randomisation.
run() {
    FINECOV_RECORD=$PWD setarch -R ./program 2>&1 || echo "status $?"
}

# stays_quiet COMPILER SANITIZERS FILE...
stays_quiet() {
    local compiler=$1 flag=-fsanitize=$2 expected
    shift 2
    for source in "$@"; do
        for level in -O0 -O2; do
            $compiler -w $level "$flag" "$source" -o program -lm -pthread
            expected=$(run)
            [[ $expected != *status* && $expected != *Sanitizer* ]] || fail "$source is not clean: $expected"
            for mode in guide measure; do
                FINECOV_MODE=$mode finecov-cc "$compiler" -w $level "$flag" "$source" -o program -lm -pthread
                same "$expected" "$(run)" "$source, $compiler $level $flag, $mode"
            done
        done
    done
    same true "$(jq -s 'all(.labels > 0) and any(.skipped.sanitizer > 0)' log)" "some labels kept, and the dropped ones counted"
}

# bites COMPILER SANITIZERS FILE: the program does get a report if the labels are those for a build without it.
bites() {
    FINECOV_CC=$1 finecov instrument "$3" -o unaware.i
    $1 -w -fsanitize="$2" unaware.i -o program -pthread
    run >report
    contains Sanitizer report
}

test_memory() {
    local fixture=$TESTS/fixtures/undefined_values.c
    bites clang memory "$fixture"
    stays_quiet clang memory "$fixture" "$TESTS"/semantics/{guarded-*,heap-end-index-guard,bit-field-operands,lazy-side-effects}.c
    stays_quiet clang-19 memory "$fixture"
    AFL_USE_MSAN=1 FINECOV_CC=afl-clang-fast finecov-cc -O0 "$fixture" -o program
    same "done" "$(run)"
}

test_thread() {
    local fixture=$TESTS/fixtures/guarded_race.c
    bites clang thread "$fixture"
    stays_quiet clang thread "$fixture" "$TESTS"/semantics/{threads-share-nothing,atomic-operands}.c
    stays_quiet gcc thread "$fixture"
}

test_integer() {
    echo 'volatile unsigned one = 1, two = 2;
          int main(void) { unsigned a = one, b = two; return a + b < 3 || (a > b && a - b > 0); }' >wrap.c
    bites clang integer wrap.c
    stays_quiet clang integer wrap.c
}

test_the_programs_own_faults_are_still_reported() {
    echo 'struct { int cells[4], next; } s; int main(int n, char **v) { n += 3; s.cells[n++] += !v; }' >beyond.c
    for compiler in gcc clang; do
        finecov-cc $compiler -fsanitize=undefined beyond.c -o program
        run >report
        contains "index 4 out of bounds" report
    done
}

test_ignore_lists_keep_their_effect() {
    echo 'static int add(int a) { return a + 2147483647; }' >add.h
    printf '#include "add.h"\nint main(int n, char **v) { return (v ? add(n) : 0) - 2147483647 - n == 7; }\n' >main.c
    cat add.h >whole.c
    tail -n 1 main.c >>whole.c
    local flags=(-fsanitize=signed-integer-overflow -fno-sanitize-recover=all -fsanitize-ignorelist=list -o program)
    for compiler in clang clang-19; do
        printf '[address]\nsrc:whole.c\n' >list
        finecov-cc $compiler "${flags[@]}" whole.c
        [[ $(run) == *"runtime error"* ]] || fail "an entry for another sanitizer has an effect"
        printf '[undefined]\nsrc:*hole.c\n' >list
        finecov-cc $compiler "${flags[@]}" whole.c
        same "" "$(run)"
        echo 'src:*add.h' >list
        refuses 1 "ignore list names one of its headers" finecov-cc $compiler "${flags[@]}" main.c
    done
}

run_tests "$@"
