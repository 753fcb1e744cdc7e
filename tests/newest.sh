#!/usr/bin/env bash
# The newest gcc and clang, which ./dev installs into build/newest. Their default is C23, and they know C2y.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

NEWEST=${NEWEST:-$BUILD/newest/bin}
export FINECOV_STRICT=1 FINECOV_CRITERIA=all

# same_program COMPILER FLAGS...: a.c prints the same in each mode. Leaves the log of the last.
same_program() {
    [[ -x $NEWEST/$1 ]] || skip "$NEWEST/$1 is not installed"
    local expected
    "$NEWEST/$1" -w "${@:2}" a.c -lm -o plain
    expected=$(./plain)
    for mode in guide measure search; do
        rm -f log
        FINECOV_CC=$NEWEST/$1 FINECOV_MODE=$mode FINECOV_LOG=log finecov-cc -w "${@:2}" a.c -lm -o labelled
        same "$expected" "$(./labelled)" "$1, $mode"
    done
    lacks rejected-function log
}

functions_with_labels() {
    FINECOV_CC=$NEWEST/$1 labels_of .function --criteria fc a.c -- "${@:2}" | xargs
}

test_c23_keeps_its_labels() {
    cat >a.c <<'END'
#include <stdarg.h>
#include <stdio.h>
#include <tgmath.h>
#define bool int
static bool named(int n, ...) { va_list list; va_start(list, n); int r = n > 0 ? va_arg(list, int) : 0; va_end(list); return r; }
static bool bare(...) { va_list list; va_start(list); int r = va_arg(list, int) > 2; va_end(list); return r; }
static bool generic(float x, int n) { return n > 1 && sqrt(x) > n; }
static bool keywords(int *p) { constexpr int limit = 3; auto n = limit; return p != nullptr && *p < n ? true : false; }
int main() { printf("%d %d %d %d\n", named(1, 7), bare(3), generic(9, 2), keywords(&(int){2})); }
END
    for compiler in gcc clang; do
        same_program $compiler -std=gnu23 -O2
        same "named bare generic keywords main" "$(functions_with_labels $compiler -std=gnu23)"
    done
}

test_c2y_is_labelled_rightly_or_counted() {
    cat >a.c <<'END'
#include <stdio.h>
static int loops(int n) { int s = 0; outer: for (int i = 0; i < n; i++) for (;; s++) if (s > i) continue outer; return s; }
static int declares(int n) { if (int m = n * 2; m > 3) return m; return 0; }
static int counts(int n) { int a[5]; return n < _Countof(a); }
static int by_type(int n) { return _Generic(int, int: n > 2, default: 0.5); }
int main() { printf("%d %d %d %d\n", loops(3), declares(2), counts(4), by_type(3)); }
END
    same_program gcc -std=gnu2y
    same "by_type main" "$(functions_with_labels gcc -std=gnu2y)"
    same '[1,3]' "$(jq -c '.criteria.ror | [.labelled, ([.skipped["unparsed-function"], 3] | min)]' log)"
}

test_semantics_programs_stay_the_same() {
    local names=(bit-field-operands compound-literal-lifetime enum-bool-char-types lazy-side-effects omitted-middle-operand variable-length-arrays)
    [[ ! ${SAMPLE:-} ]] || names=("${names[@]:$(cksum <<<"$SAMPLE" | cut -d' ' -f1) % 3 * 2:2}")
    for name in "${names[@]}"; do
        cp "$TESTS/semantics/$name.c" a.c
        same_program gcc -O1
        same_program clang -O1
    done
}

test_a_campaign_finds_a_bug() {
    [[ -x $NEWEST/clang ]] || skip "$NEWEST/clang is not installed"
    local records=$TESTS/../examples/records
    FINECOV_CRITERIA='' FINECOV_CC=$NEWEST/clang start_campaign --fuzzer libfuzzer -i "$records/seeds" "$records"/{records,harness}.c
    await grep "heap-buffer-overflow in is_good_name" told
    press_ctrl_c
    lacks "warning" told
}

run_tests "$@"
