#!/usr/bin/env bash
# What finecov fuzz does with crashes. Seeds bring them, so that no test waits for luck.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

QUICK=(-i seeds --time 1s --no-cmplog --strategy plain --criteria dc)

# bugs CLASS: a line for each, with its kind, function, number of inputs and smallest input.
bugs() {
    jq -r --arg class "$1" '.bugs[] | select(.class == $class) | "\(.kind) \(.stack[0] // "-" | split(" ")[0]) \(.inputs) \(.input)"' \
        out/summary.json | while read -r kind function count input; do
        echo "$kind $function $count $(<"out/$input")"
    done | sort
}

test_crashes_are_grouped_and_each_group_reproduces() {
    seeds fine 'null and more' null1 'null too' '<b>!' deep deep12 deep1234 past
    cp "$FIXTURES/bugs.c" "my <i>bugs.c"
    refuses 3 "4 distinct bugs were found" finecov fuzz -o "it's out" "${QUICK[@]}" --fail-on-crash --args "-x 'a b' @@" my*.c
    contains "seeds that crash, now in crashes/: 7" refused.err
    ln -s "it's out" out
    same $'ABRT main 1 <b>!\nSEGV peek 3 null\nstack-overflow recursion 3 deep' "$(bugs crash | sed -E 's/p[io]ng/recursion/')"
    same "peek my <i>bugs.c:20" "$(summary '.bugs[] | select(.kind == "SEGV") | .stack[0]')"
    same "heap-buffer-overflow peek past" "$(bugs silent | cut -d' ' -f1,2,4)"
    for id in $(summary '.bugs[].id'); do
        if (cd / && "$OLDPWD/out/bugs/$id/reproduce") 2>report; then fail "$id does not reproduce"; fi
        contains "SUMMARY: AddressSanitizer: $(summary ".bugs[] | select(.id == \"$id\") | .kind")" report
        contains "bugs/$id/reproduce" refused.out
        contains "../bugs/$id/input" out/report/index.html
    done
    contains "hash(&#34;&#60;b&#62;!&#34;)" out/report/index.html
    lacks "<i>" out/report/index.html
}

test_faults_neither_hide_nor_merge_with_each_other() {
    cat >many.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void)
{
    volatile char *volatile block = malloc(8);
    int sum = 0;
    block[8];
    for (int byte = getchar(); byte != EOF; byte = getchar())
        sum = sum * 31 + byte;
    if (sum == 'a' * 961 + 'a' * 31 + 'a')
        abort();
    if (sum < 0)
        puts("");
    if (sum == 'b' * 961 + 'b' * 31 + 'b')
        abort();
    while (sum == 'c' * 961 + 'c' * 31 + 'c')
        (void)*block, block += 4104;
    return 0;
}
END
    mkdir -p old/crashes
    for text in aaa bbb ccc; do printf %s $text >old/crashes/$text; done
    seeds fine
    fuzz "${QUICK[@]}" -i old --fuzzer-args '-E 1' many.c
    same "crash:11 crash:15 crash:17 silent:7" "$(jq -r '.bugs[] | .class + (.stack[0] | ltrimstr("main many.c"))' out/summary.json | sort | xargs)"
    "out/bugs/$(summary '.bugs[] | select(.stack[0] == "main many.c:15") | .id')/reproduce" 2>&1 | grep -a ' in main .*many.c:15' || ((PIPESTATUS[1] == 0))
}

test_a_fixed_bug_fails_no_job_and_its_input_stays() {
    seeds fine null
    cp "$FIXTURES/bugs.c" .
    fuzz "${QUICK[@]}" bugs.c
    same "SEGV peek 1 null" "$(bugs crash)"
    if "$(echo out/bugs/*/reproduce)" 2>shown; then fail "it does not reproduce"; fi
    contains SEGV shown
    sed -i 's/peek(NULL, (long)length)/0/' bugs.c
    fuzz "${QUICK[@]}" --fail-on-crash bugs.c
    same "0 1 null" "$(summary '.bugs, .fixed | length') $(cat out/bugs/*/input)"
    same null "$(cat out/crashes/*)"
}

test_sanitizers_find_silent_faults_in_the_corpus() {
    seeds fine past 'past again'
    mkdir seeds/crashes
    printf over >seeds/crashes/fixed
    fuzz "${QUICK[@]}" --sanitize address,undefined --fuzzer-args '-E 1' "$FIXTURES/bugs.c"
    same 1 "$(summary '.bugs[] | select(.kind == "signed-integer-overflow") | .inputs')"
    same $'heap-buffer-overflow peek past\nsigned-integer-overflow main over' "$(bugs silent | cut -d' ' -f1,2,4)"
    same "" "$(bugs crash)"
    contains "silent without a sanitizer" said
}

test_a_read_past_the_input_of_a_harness_is_seen() {
    seeds fine
    echo 'int LLVMFuzzerTestOneInput(volatile char *data, long size) { if (size == 4) data[4]; return 0; }' >past.c
    fuzz "${QUICK[@]}" --sanitize address past.c
    same "heap-buffer-overflow 4" "$(summary '.bugs[] | .kind, .size')"
}

test_a_crash_that_needs_labels_is_reported_apart() {
    seeds fine path
    fuzz "${QUICK[@]}" --strategy all "$FIXTURES/bugs.c"
    same "ABRT - 1 path" "$(bugs labelled)"
    same "" "$(bugs crash)"
    contains "crashes that need the labelled build" said
    if "$(echo out/bugs/*/reproduce)"; then fail "it does not reproduce"; fi
}

test_a_crash_that_needs_many_earlier_runs_fails_a_job() {
    echo 'int LLVMFuzzerTestOneInput(void) { static int runs; if (++runs == 300) __builtin_trap(); return 0; }' >state.c
    refuses 3 "1 distinct bug was found" env AFL_BENCH_UNTIL_CRASH=1 finecov fuzz -o out --no-cmplog --strategy plain --fail-on-crash state.c
    same 299 "$(summary '.bugs[].earlier_inputs')"
}

test_a_crash_that_never_comes_back_is_pointed_out() {
    echo "int remove(); int LLVMFuzzerTestOneInput(void) { static int runs; if (++runs == 300 && !remove(\"$PWD/once\")) __builtin_trap(); return 0; }" >once.c
    touch once
    refuses 3 "not again on any one input" env AFL_BENCH_UNTIL_CRASH=1 finecov fuzz -o out --no-cmplog --strategy plain --fail-on-crash once.c
    contains "of the crashes did not happen again" refused.out
}

# libFuzzer loads its corpus from the smallest input up, and so meets each longer one after the first.
test_libfuzzer_gets_past_inputs_that_crash_after_others() {
    cat >stale.c <<'END'
static volatile int runs, sink;
#define STEP(n) if (size == n) sink += runs;
int LLVMFuzzerTestOneInput(const char *data, unsigned long size)
{
    if (++runs == 20000 || (size > 2 && size < 9 && runs < 20))
        __builtin_trap();
    STEP(3) STEP(4) STEP(5) STEP(6) STEP(7) STEP(8)
    return 0;
}
END
    seeds a
    fuzz "${QUICK[@]}" --time 6s --strategy all --fuzzer libfuzzer --fuzzer-args -len_control=20 stale.c
    same "time true" "$(summary '.ended_by, .crashes > 4')"
}

test_one_cause_is_one_bug() {
    cat >one.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    volatile int *volatile block = malloc(8), *volatile none = NULL;
    unsigned word = 0;
    fread(&word, 1, 4, fopen(argv[1], "r"));
    remove(argv[1]);
    if (word == 0x6c6c756e)
        return *none;
    if (word == 0x65657266)
        free((void *)block);
    block[0] = 1;
    block[1] = block[0];
    free((void *)block);
    return 0;
}
END
    seeds fine null free
    fuzz "${QUICK[@]}" --sanitize address,undefined --fuzzer-args '-E 1' --args @@ one.c
    same "SEGV heap-use-after-free" "$(jq -r '.bugs[].kind' out/summary.json | sort | xargs)"
    for bug in out/bugs/*; do
        if "$bug/reproduce" 2>/dev/null; then fail "status 0"; fi
        [[ -s $bug/input ]] || fail "the program took the input"
    done
}

test_without_asan_the_plain_build_serves() {
    seeds fine null
    printf '#ifdef __SANITIZE_ADDRESS__\n#error no\n#elif __has_feature(address_sanitizer)\n#error no ASan\n#endif\n' >no_asan.h
    fuzz "${QUICK[@]}" "$FIXTURES/bugs.c" -- -include no_asan.h
    contains "crashes are replayed without that build" told
    same "SEGV - 1 null" "$(bugs crash)"
}

run_tests "$@"
