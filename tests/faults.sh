#!/usr/bin/env bash
# The criteria that aim at faults, and the affordable forms of mcc: which labels there are, and what covers them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CC=clang FINECOV_STRICT=1

# pick NAME WORD...: sets the variable to one of the words.
pick() {
    printf -v "$1" %s "${@:2+RANDOM%($#-1):1}"
}

write_cases() {
    local variables=(i j u l m ul s uc) constants=(1 '(-1)' 2 '(-3)' 1000 31 5U INT_MAX LONG_MIN) a b op target
    echo '#include "exact.h"'
    for _ in {1..45}; do
        pick a "${variables[@]}" && pick b "${variables[@]}" && pick op + - '*' / % '<<' '>>' && echo "ARITHMETIC($a, $op, $b)"
        pick b "${constants[@]}" && pick op + - '*' / '<<' && echo "ARITHMETIC($a, $op, $b)"
        pick op + - '*' '<<' && echo "ARITHMETIC($b, $op, $a)"
        pick b "${variables[@]}" "${constants[@]}" && pick op '<' '>=' == && echo "COMPARISON($a, $op, $b)"
        pick b "${variables[@]}" && pick op + - '*' && echo "LENGTH($a, $op, $b)"
    done
    for target in s uc v.field v.bits; do
        for a in i u l ul; do echo "NARROWING($target, $a)"; done
        printf '%s\n' "STORE($target, +, uc)" "STORE($target, -, s)" "STORE($target, *, 3)" \
            "STORE($target, -, u)" "STORE($target, -, 5U)" "STORE($target, +, ul)" "STORE($target, |, i)" "STORE($target, ^, u)"
    done
    for target in i l s uc; do printf '%s\n' "STEP($target, +)" "STEP($target, -)" "INDEX($target)"; done
}

test_labels_are_covered_exactly_when_exact_arithmetic_says_so() {
    RANDOM=1
    write_cases >cases.c
    local flags=(-w -fwrapv -I"$TESTS/fixtures" cases.c) programs=(./by-gcc ./by-clang)
    export FINECOV_CRITERIA=fault,boundary FINECOV_MODE=measure FINECOV_PRUNE=check
    clang -DORACLE "${flags[@]}" -o oracle
    FINECOV_CC="gcc -O0" finecov-cc "${flags[@]}" -o by-gcc
    FINECOV_CC="clang -O1" finecov-cc "${flags[@]}" -o by-clang
    for seed in {1..40}; do
        ./oracle <<<"$seed" | sort -u | tee -a seen >expected
        same "$(<expected)" "$(covered_by 'select(.file == "cases.c") | .line, .criterion, .variant' "$seed" "${programs[seed % 2]}" |
            grep . | sort -u)" "input $seed"
    done
    same 23 "$(cut -d' ' -f2- seen | sort -u | wc -l)" "variants that were covered"
}

# Prints a decision over these conditions, each of them once.
random_decision() {
    local cut=$((1 + RANDOM % ($# > 1 ? $# - 1 : 1))) op
    ((RANDOM % 3)) || printf !
    if (($# == 1)); then
        printf '(x & %d)' "$1"
        return
    fi
    pick op '&&' '||'
    printf '(' && random_decision "${@:1:cut}" && printf ' %s ' "$op" && random_decision "${@:cut+1}" && printf ')'
}

# The shell's arithmetic is the oracle: a condition decides if flipping it flips the outcome.
# shellcheck disable=SC2034 # the decision reads x
expected_of_decision() {
    local line=$1 decision=$2 input=$3 letters=FT x outcome
    x=$input outcome=$((decision))
    for first in 0 1 2 3; do
        x=$((input ^ 1 << first))
        (((decision) == outcome)) || echo "$line gacc $((first + 1))${letters:input>>first&1:1}"
        for ((second = first + 1; second < 4; second++)); do
            echo "$line ncc $((first + 1))${letters:input>>first&1:1} $((second + 1))${letters:input>>second&1:1}"
        done
    done
}

test_pairs_and_deciding_conditions_match_their_definitions() {
    RANDOM=1
    for _ in {1..25}; do random_decision 1 2 4 8 && echo; done >decisions
    {
        sed 's/^/int f&(int x) { return /; s/$/; }/' decisions | awk '{ sub(/f/, "f" NR) } 1'
        echo "int getchar(void); int main(void) { int x = getchar() - 'a'; $(printf 'f%d(x); ' {1..25}) }"
    } >decisions.c
    FINECOV_CRITERIA=ncc,gacc FINECOV_MODE=measure finecov-cc decisions.c -o program
    local inputs=({a..p}) all
    mapfile -t all <decisions
    for input in {0..15}; do
        same "$(for line in {1..25}; do expected_of_decision "$line" "${all[line - 1]}" "$input"; done | sort)" \
            "$(covered_by .line,.criterion,.variant "${inputs[input]}" ./program | sort)" "input $input"
    done
}

test_conditions_that_are_not_evaluated_make_no_pair_and_mask_nothing() {
    echo 'int f(int *p) { return p && *p > 0; }' >guard.c
    same "1T 2T,1T 2F" "$(labels_of .variant --criteria ncc guard.c | paste -sd,)"
    same "1T p && *p > 0,1F !p,2T p && *p > 0,2F p && !(*p > 0)" "$(labels_of .variant,.predicate --criteria gacc guard.c | paste -sd,)"
}

test_pairs_are_capped_above_twelve_conditions() {
    echo "int most(int a) { return $(printf 'a == %d || ' {1..11}) a == 0; }
          int more(int a) { return $(printf 'a == %d || ' {1..12}) a == 0; }" >many.c
    same "26 more 264 most" "$(labels_of .function --criteria ncc many.c | sort | uniq -c | xargs)"
    same 1 "$(finecov labels --json --criteria ncc many.c | jq .criteria.ncc.capped)"
}

test_sizes_are_followed_through_locals_and_wrappers() {
    cat >sizes.c <<'END'
void *(*xmlMalloc)(unsigned long), *my_memcpy(void *, void *, unsigned long), use(unsigned long);
void f(unsigned long a, unsigned long b, char *p) {
    unsigned long row = a * 4;
    row += b;
    unsigned long all = row * b;
    xmlMalloc(all);
    my_memcpy(p, p, a - b);
    use(a * b);
    char local[a + b];
}
END
    same "3 wraps up,4 wraps up,5 wraps up,7 wraps down,9 wraps up" \
        "$(labels_of .line,.variant --criteria fault sizes.c | grep wraps | paste -sd,)"
    same "6 7 9" "$(labels_of .line,.variant --criteria fault sizes.c | sed -n 's/ huge length//p' | xargs)"
}

test_lengths_from_macros_have_labels() {
    cat >macros.c <<'END'
void *memset(void *, int, unsigned long);
#define min(a, b) ({ __typeof__(a) x = (a), y = (b); x < y ? x : y; })
void f(char *p, unsigned long a, unsigned long b) {
    memset(p, 0, min(a, b));
    memset(p, 0, sizeof(long) > 4 ? a : b);
}
END
    same "4 5" "$(labels_of .line,.variant --criteria fault macros.c | sed -n 's/ huge length//p' | xargs)"
}

test_steps_come_ever_closer() {
    cat >climb.c <<'END'
int scanf(const char *, ...); char cells[256];
void allocate(int n) { (void)n; }
int main(void) { int n; scanf("%d", &n);
    char *volatile p = &cells[n];
    allocate(n);
    return n * 16 == 1; }
END
    FINECOV_CRITERIA=steps FINECOV_MODE=measure finecov-cc climb.c -o climb
    local cases=(127 "" 224 "last 128,last 32" 254 "last 128,last 32,last 8,last 2" -4095 "" -4096 "result 2^16"
        -67108864 "result 2^16,result 2^24,result 2^30" 4096 "last 128,last 32,last 8,last 2,length 2^8,length 2^12,result 2^16")
    for ((i = 0; i < ${#cases[@]}; i += 2)); do
        same "${cases[i + 1]}" "$(covered_by .variant "${cases[i]}" ./climb | paste -sd,)" "input ${cases[i]}"
    done
}

# Only 511 values overflow, and the program compares x with none of them.
test_cmplog_solves_faults() {
    cat >window.c <<'END'
volatile int sink, last_page = 0x5eadbe00 >> 10;
int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {
    int x = 0;
    if (size == sizeof x)
        __builtin_memcpy(&x, data, sizeof x);
    if (x >> 10 <= last_page)
        sink = x + (0x7fffffff - 0x5eadbe00);
    return 0;
}
END
    mkdir seeds && printf 1234 >seeds/below
    # AFL++ would choose a timeout of 20 ms, and on a busy machine drop the one run that logs the comparisons.
    found_with() {
        rm -rf out
        FINECOV_CC='' AFL_NO_AFFINITY=1 finecov fuzz -i seeds -o out --strategy all --criteria fault --timeout 10s \
            --fuzzer-args '-s 1 -E 3000' "$@" window.c >log 2>&1 || fail "$(<log)"
        finecov report --json out/coverage.db | jq -r '.labels[] | select(.status == "covered") | "\(.line) \(.variant)"' || fail report
    }
    same "7 overflow" "$(found_with)"
    same "" "$(found_with --no-cmplog)" "without CmpLog"
}

run_tests "$@"
