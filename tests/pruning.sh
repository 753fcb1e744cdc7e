#!/usr/bin/env bash
# Promise 5: what is called infeasible is proved. `tests/pruning.sh random_guards FIRST COUNT` tries more programs.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CC=clang FINECOV_STRICT=1
PROVABLE=$TESTS/fixtures/provable.c

infeasible() {
    labels_of "select(.status == \"infeasible\") | $1" "${@:2}" | sed '/^$/d'
}

test_each_kind_of_proof() {
    for compiler in gcc clang; do
        same "$(grep -n '/\* infeasible: ' "$PROVABLE" | sed 's|:.*/\* infeasible:||; s| \*/||' |
            awk '{ line = $1; $1 = ""; n = split(substr($0, 2), item, ","); for (i = 1; i <= n; i++) print line, item[i] }')" \
            "$(FINECOV_CC=$compiler infeasible .line,.criterion,.variant "$PROVABLE")" $compiler
    done
}

# shellcheck disable=SC2016 # reasons quote C in backticks
test_reasons_name_the_guards_and_definitions() {
    infeasible .function,.reason "$PROVABLE" >reasons
    contains 'guard no values make it true where `x` is at least 1; after `x <= 0` false on line 26' reasons
    contains 'definition no values make it true where `n` is 0 to 255, set on line 40' reasons
    contains 'where `i` is 0 to 65534, set by the loop on line 53; after `i < n` true on line 53' reasons
    contains 'after `b < c` true on line 85, and `a < b` true on line 84' reasons
    contains 'dead no path leads here' reasons
}

test_undefined_behaviour_proves_nothing() {
    cat >undefined.c <<'END'
int use(int);
int sum(int x) { if (x < 0) return 0; int y = x + 1; return use(y); }
int folded(int x) { if (x + 1 > x) return x == 2147483647; return 0; }
int guard(int x) { int y = x + 1; if (y > 0) return use(y); return 0; }
int shift(unsigned x, unsigned n) { return (x & 1) << n == 3; }
int quotient(unsigned char x, unsigned char y) { int q = x / y; return use(q); }
int hint(int x) { if (x < 0) __builtin_unreachable(); return use(x); }
int unset(int x) { int y; if (x) y = 1; return use(y); }
int rounded(double d) { unsigned char c = d; return c == 1 || c == 2; }
void counter(int n) { for (int i = 0; i <= n; i++) use(i); }
int unordered(int x) { if (x < 0) return 0; return use(x) + use(x = -1); }
int replaceable(void) { return 1; }
static int overflows(int x) { return x > 0 ? x + x : 0; }
static int runs_off(unsigned x) { if (x) return 1; }
int results(void) { int a = replaceable(), b = overflows(1), c = runs_off(0); return use(a) | use(b) | use(c); }
struct span { int end; };
int stored(struct span *s, int x) { if (s->end > x) return x == 2147483647; return 0; }
int returned(int x) { int y = use(x); if (y > x) return x == 2147483647; return 0; }
int undone(int x) { int y = x * 4 / 4; return y >= 2000000000; }
int widened(int x) { long y = x + 1; return y >= 2147483648; }
int constants(void) { unsigned a = 1u << 32; int b = (int)1e20, c = sizeof __PRETTY_FUNCTION__; return use(a == 0) | use(b == 1) | use(c == 1); }
int *kept;
int in_parameters(int n, int a[(kept = &n, 1)]) { if (n < 0) return 0; *kept = -1; return use(n); }
int in_typeof(int k, int (*v)[k]) { if (k != 0) return 0; __typeof__(*(k--, v)) w; return use(k); }
int global;
int shared(void) { if (global > 0) return use(global); return 0; }
END
    # Only reads of x before it overflows are proved.
    same "2 x < 0" "$(infeasible .line,.predicate undefined.c -- -w | grep -v '^13 x < 0')"
}

test_pruning_can_be_turned_off_and_is_counted() {
    local count
    count=$(infeasible .id "$PROVABLE" | wc -l)
    same "" "$(infeasible .id --no-prune "$PROVABLE")$(FINECOV_PRUNE=0 infeasible .id "$PROVABLE")"
    same "$(labels_of .id --no-prune "$PROVABLE")" "$(labels_of .id "$PROVABLE")"
    FINECOV_LOG=log finecov-cc -w -c "$PROVABLE"
    FINECOV_LOG=log FINECOV_PRUNE=0 finecov-cc -w -c "$PROVABLE"
    same "$count 0 $count" "$(jq -rs '"\(.[0].infeasible) \(.[1].infeasible) \(.[1].labels - .[0].labels)"' log)"
    finecov labels "$PROVABLE" | grep -qE "^left out as infeasible .* $count$" || fail "the table does not count them"
    finecov instrument "$PROVABLE" >pruned
    finecov instrument --no-prune "$PROVABLE" >whole
    contains "mcc TT: x == 1 && x == 2" whole
    lacks "mcc TT: x == 1 && x == 2" pruned
    FINECOV_PRUNE=no refuses 2 "set it to 1, 0 or check" finecov-cc -c "$PROVABLE"
}

test_reports_leave_infeasible_labels_out_of_the_denominator() {
    echo 'int main(int n, char **v) { return n == 1 || n == 2 ? 0 : !v; }' >either.c
    FINECOV_MODE=measure FINECOV_CRITERIA=mcc finecov-cc either.c -o either
    finecov cover -o c.db -- ./either >out
    same "mcc 6 1 2 2 1 20.0%" "$(grep ^mcc out | xargs)"
    same "TT true" "$(finecov report --json c.db | jq -r '.labels[] | select(.status == "infeasible") | "\(.variant) \(.reason | length > 9)"')"
}

test_a_label_in_a_header_is_infeasible_only_if_it_is_so_in_every_file() {
    echo 'static int f(int x) { if (x < LEAST) return 0; return x; }' >shared.h
    printf '#define LEAST 0\n#include "shared.h"\nint g(void) { return f(1); }\n' >a.c
    printf '#define LEAST -9\n#include "shared.h"\nint main(void) { return f(0); }\n' >b.c
    export FINECOV_CRITERIA=abs
    same "x < 0" "$(infeasible .predicate a.c)"
    same "" "$(infeasible .predicate a.c b.c)"
    FINECOV_MODE=measure finecov-cc a.c b.c -o program
    finecov cover -o c.db -- ./program >/dev/null
    same 0 "$(finecov report --json c.db | jq .criteria.abs.infeasible)"
}

# The check that the other tests rest on has to be able to fail, so this program overwrites a local behind C's back.
test_a_covered_infeasible_label_is_reported() {
    cat >wild.c <<'END'
static void overwrite(int *frame) { for (int *p = frame - 8; p < frame; p++) if (*p == 12345) *p = -1; }
int main(void) { int x = 12345; overwrite(__builtin_frame_address(0)); return x == 12345; }
END
    export FINECOV_MODE=measure FINECOV_CRITERIA=abs
    FINECOV_PRUNE=check finecov-cc wild.c -o checked
    refuses 1 "wild.c:2: x < 0 is covered, though it was called infeasible" finecov cover -o checked.db -- ./checked
    FINECOV_PRUNE=0 finecov-cc wild.c -o whole
    finecov cover -o whole.db -- ./whole >/dev/null
    local query='SELECT id, covering_inputs FROM labels JOIN sites ON site = number WHERE line = 2'
    same "$(sqlite3 whole.db "$query")" "$(sqlite3 checked.db "$query")"
}

test_labels_that_the_fuzzer_sees_anyway_get_no_branch() {
    echo 'int f(unsigned char c, int x) { if (x > 0) return c + 1; return x == 3 && c; }' >free.c
    branches() { finecov instrument --criteria "$1" free.c >text || fail instrument; awk '/__asm__/ { n++ } END { print n + 0 }' text; }
    same "0 3" "$(branches aor) $(FINECOV_PRUNE=0 branches aor)"
    same "$(branches mcc)" "$(branches dcc,mcc,cor)"
}

test_cached_answers_change_nothing_and_may_be_damaged() {
    local expected
    expected=$(FINECOV_CACHE=0 infeasible .id,.reason "$PROVABLE")
    export FINECOV_CACHE=$PWD/cache
    same "$expected" "$(infeasible .id,.reason "$PROVABLE")"
    cat cache/* >first
    same "$expected" "$(infeasible .id,.reason "$PROVABLE")"
    same "$(<first)" "$(cat cache/*)" "the second run asked again"
    sed -i -E 's/^(\w+ \w+) \w+/\1 0/; $s/$/\nrubbish/' cache/*
    same "$expected" "$(infeasible .id,.reason "$PROVABLE")"
    same "$expected" "$(FINECOV_CACHE=/dev/null/cache infeasible .id,.reason "$PROVABLE")"
    FINECOV_CACHE='' XDG_CACHE_HOME=$PWD/xdg finecov labels "$PROVABLE" >/dev/null
    same "$(<first)" "$(cat xdg/finecov/*)"
}

random_guards() {
    local builds=("gcc -O0" "clang -O2" "gcc -O2" "clang -O0")
    for ((seed = $1; seed < $1 + $2; seed++)); do
        "$BUILD/tests/generate_guards" $seed 12 >guards.c
        FINECOV_CC=${builds[seed % 4]} FINECOV_MODE=measure FINECOV_PRUNE=check FINECOV_CRITERIA=all finecov-cc -w guards.c -o guards
        rm -f guards.db
        finecov cover -o guards.db -- ./guards >/dev/null || fail "seed $seed"
        sqlite3 -separator ' ' guards.db "SELECT sum(reason NOT NULL), sum(covering_inputs), sum(reason IS NULL),
            sum(always_holds AND runs > 0 AND NOT covering_inputs) FROM labels JOIN sites ON site = number" >counts
        read -r proved covered feasible not_always <counts
        echo "seed $seed: $proved infeasible, $covered of the other $feasible covered"
        same 0 "$not_always" "seed $seed: labels that were to hold always and did not"
        ((proved > 50 && covered > 50)) || fail "seed $seed tests little"
    done
}

# gcc takes `x + x == 0` for `x == 0`.
test_a_divisor_that_overflowed_does_not_make_a_mutant_trap() {
    echo 'volatile int least = -2147483647 - 1, sink;
          int main(void) { int x = least, y = x + x; sink = x * y; sink = x - (-x - 1); return 0; }' >twice.c
    for mode in guide measure; do
        FINECOV_CC="gcc -O2" FINECOV_MODE=$mode finecov-cc twice.c -o twice
        ./twice
    done
}

test_random_guards() { random_guards 1 8; }

run_tests "$@"
